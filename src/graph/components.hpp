#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graph/graph.hpp"

namespace cityties::graph {

/// Builds a graph that has an arc in each direction for every edge.
Graph make_undirected(std::size_t nodes, std::span<const Edge> edges);

/// The connected parts of an undirected graph.
struct Components {
  /// The nodes of each component, in rising order. The largest component comes first, and among
  /// equals the one with the lowest node.
  std::vector<std::vector<std::uint32_t>> members;
  /// For each node, its component and its position among that component's members.
  std::vector<std::uint32_t> of;
  std::vector<std::uint32_t> position;
};

Components connected_components(const Graph& graph);

/// Returns one component as a graph of its own, with its nodes numbered by their positions.
Graph subgraph(const Graph& graph, const Components& components, std::size_t component);

}  // namespace cityties::graph
