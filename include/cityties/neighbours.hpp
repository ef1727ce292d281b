#pragma once

#include <cstdint>
#include <vector>

namespace cityties {

/// A node of a network, and its distance from the node whose neighbour it is.
struct NearNode {
  std::uint32_t node = 0;
  double distance = 0;
};

/// Lists the neighbours of each node, nearest first. Equally near ones are in order of their index.
using Neighbours = std::vector<std::vector<NearNode>>;

}  // namespace cityties
