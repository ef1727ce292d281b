#pragma once

#include <cstdint>
#include <vector>

#include "cityties/context.hpp"
#include "graph/graph.hpp"

namespace cityties::graph {

/// A contraction hierarchy: the graph with shortcuts added, so that between any two nodes some
/// shortest path only climbs to higher levels and then only descends.
struct Hierarchy {
  /// [node]: arcs from it to higher nodes.
  Graph up;
  /// [node]: arcs to it from higher nodes, each naming the higher one.
  Graph down;
  std::vector<std::uint32_t> levels;
};

Hierarchy contract(const Context& context, Graph graph);

}  // namespace cityties::graph
