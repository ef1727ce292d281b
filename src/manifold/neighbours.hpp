#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "cityties/manifold.hpp"
#include "paths/components.hpp"

namespace cityties {

inline bool is_nearer(NearNode one, NearNode other) {
  return std::pair(one.distance, one.node) < std::pair(other.distance, other.node);
}

/// The union of the nodes' choices, as an undirected graph.
inline paths::Graph local_graph(const Neighbours& localities) {
  std::vector<paths::Edge> edges;
  for (std::uint32_t node = 0; node < localities.size(); ++node) {
    for (const NearNode neighbour : localities[node]) {
      edges.push_back({node, neighbour.node, neighbour.distance});
    }
  }
  return paths::make_undirected(localities.size(), edges);
}

/// Refuses a flow that is negative, not finite, or between nodes that do not exist.
void check_flows(std::size_t nodes, std::span<const Flow> flows);

}  // namespace cityties
