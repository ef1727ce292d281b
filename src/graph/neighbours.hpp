#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "cityties/neighbours.hpp"
#include "graph/components.hpp"

namespace cityties {

inline bool is_nearer(NearNode one, NearNode other) {
  return std::pair(one.distance, one.node) < std::pair(other.distance, other.node);
}

/// Returns the undirected graph that joins two nodes if either lists the other as a neighbour.
inline graph::Graph local_graph(const Neighbours& localities) {
  std::vector<graph::Edge> edges;
  for (std::uint32_t node = 0; node < localities.size(); ++node) {
    for (const NearNode neighbour : localities[node]) {
      edges.push_back({node, neighbour.node, neighbour.distance});
    }
  }
  return graph::make_undirected(localities.size(), edges);
}

}  // namespace cityties
