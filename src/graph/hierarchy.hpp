#pragma once

#include <cstdint>
#include <vector>

#include "cityties/context.hpp"
#include "graph/graph.hpp"

namespace cityties::graph {

/// A contraction hierarchy: the graph with shortcuts added, so that between any two nodes some
/// shortest path only climbs to higher levels and then only descends.
struct Hierarchy {
  /// For each node, the arcs from it to higher nodes.
  Graph up;
  /// For each node, the arcs to it from higher nodes. Each arc names its higher end.
  Graph down;
  std::vector<std::uint32_t> levels;
};

Hierarchy contract(const Context& context, Graph graph);

}  // namespace cityties::graph
