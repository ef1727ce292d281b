#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graph/graph.hpp"

namespace cityties::graph {

/// With an arc each way for every edge.
Graph make_undirected(std::size_t nodes, std::span<const Edge> edges);

/// The connected parts of an undirected graph.
struct Components {
  /// From the largest, or among equals the one with the first node. Nodes are in order.
  std::vector<std::vector<std::uint32_t>> members;
  /// [node]: its component, and its position among that one's members.
  std::vector<std::uint32_t> of;
  std::vector<std::uint32_t> position;
};

Components connected_components(const Graph& graph);

/// One component by itself, its nodes numbered by position.
Graph subgraph(const Graph& graph, const Components& components, std::size_t component);

}  // namespace cityties::graph
