#pragma once

// Directed graphs with lengths of any meaning: seconds, hops or flow distances.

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

/// [node]: the arcs that leave it.
using Graph = std::vector<std::vector<Arc>>;

/// Adds the arc, or shortens the one that is there.
void add_or_shorten(std::vector<Arc>& arcs, Arc arc);

/// Without loops, and with only the shortest of parallel edges.
Graph make_graph(std::size_t nodes, std::span<const Edge> edges);

Graph reversed(const Graph& graph);

/// [node]: its strongly connected component. Two nodes share one if each can reach the other.
std::vector<std::uint32_t> strong_components(const Graph& graph);

/// The nodes of the largest strongly connected component, in order.
std::vector<std::uint32_t> largest_strong_component(const Graph& graph);

}  // namespace cityties::graph
