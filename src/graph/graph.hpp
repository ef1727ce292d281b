#pragma once

// Directed graphs, whose lengths may stand for anything, such as seconds, hops or flow distances.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace cityties::graph {

struct Edge {
  std::uint32_t from;
  std::uint32_t to;
  double length;
};

struct Arc {
  std::uint32_t node;
  double length;
};

/// Lists, for each node, the arcs that leave it.
using Graph = std::vector<std::vector<Arc>>;

/// Adds the arc, or shortens the one that is there.
void add_or_shorten(std::vector<Arc>& arcs, Arc arc);

/// Builds a graph from edges. It drops loops, and keeps only the shortest of parallel edges.
Graph make_graph(std::size_t nodes, std::span<const Edge> edges);

Graph reversed(const Graph& graph);

/// Returns the strongly connected component of each node. Two nodes share one if each can reach the
/// other.
std::vector<std::uint32_t> strong_components(const Graph& graph);

/// Returns the nodes of the largest strongly connected component, in rising order.
std::vector<std::uint32_t> largest_strong_component(const Graph& graph);

}  // namespace cityties::graph
