#include "graph/graph.hpp"

#include <algorithm>
#include <utility>

#include "core/vectors.hpp"

namespace cityties::graph {
namespace {

/// Appends the unseen nodes that `start` leads to, each after all those below it in the search.
void finish_from(const Graph& graph, std::uint32_t start, std::vector<bool>& seen,
                 std::vector<std::uint32_t>& finished) {
  std::vector<std::pair<std::uint32_t, std::size_t>> path;
  if (!seen[start]) {
    seen[start] = true;
    path.emplace_back(start, 0);
  }
  while (!path.empty()) {
    auto& [node, arcs_tried] = path.back();
    if (arcs_tried == graph[node].size()) {
      finished.push_back(node);
      path.pop_back();
    } else if (const std::uint32_t next = graph[node][arcs_tried++].node; !seen[next]) {
      seen[next] = true;
      path.emplace_back(next, 0);
    }
  }
}

}  // namespace

void add_or_shorten(std::vector<Arc>& arcs, Arc arc) {
  const auto same = std::ranges::find(arcs, arc.node, &Arc::node);
  if (same == arcs.end()) {
    arcs.push_back(arc);
  } else {
    same->length = std::min(same->length, arc.length);
  }
}

Graph make_graph(std::size_t nodes, std::span<const Edge> edges) {
  Graph graph(nodes);
  for (const Edge& edge : edges) {
    if (edge.from != edge.to) {
      graph[edge.from].push_back({edge.to, edge.length});
    }
  }
  for (std::vector<Arc>& arcs : graph) {
    std::ranges::sort(arcs, {}, [](Arc arc) { return std::pair(arc.node, arc.length); });
    arcs.erase(std::ranges::unique(arcs, {}, &Arc::node).begin(), arcs.end());
  }
  return graph;
}

Graph reversed(const Graph& graph) {
  Graph reverse(graph.size());
  for (std::uint32_t node = 0; node < graph.size(); ++node) {
    for (const Arc arc : graph[node]) {
      reverse[arc.node].push_back({node, arc.length});
    }
  }
  return reverse;
}

/// This is Kosaraju's algorithm. Nodes are taken in the reverse of the order in which a first
/// search finished them, and a search of the reversed graph from each finds one component.
std::vector<std::uint32_t> strong_components(const Graph& graph) {
  std::vector<bool> seen(graph.size());
  std::vector<std::uint32_t> finished;
  for (std::uint32_t node = 0; node < graph.size(); ++node) {
    finish_from(graph, node, seen, finished);
  }
  const Graph reverse = reversed(graph);
  seen.assign(graph.size(), false);
  std::vector<std::uint32_t> component_of(graph.size());
  std::vector<std::uint32_t> members;
  std::uint32_t components = 0;
  for (auto node = finished.rbegin(); node != finished.rend(); ++node) {
    members.clear();
    finish_from(reverse, *node, seen, members);
    for (const std::uint32_t member : members) {
      component_of[member] = components;
    }
    components += members.empty() ? 0 : 1;
  }
  return component_of;
}

std::vector<std::uint32_t> largest_strong_component(const Graph& graph) {
  const std::vector<std::uint32_t> component_of = strong_components(graph);
  std::vector<std::size_t> sizes(graph.size());
  for (const std::uint32_t component : component_of) {
    ++sizes[component];
  }
  const std::size_t largest = std::ranges::max_element(sizes) - sizes.begin();
  std::vector<std::uint32_t> nodes = indices_below(graph.size());
  std::erase_if(nodes, [&](std::size_t node) { return component_of[node] != largest; });
  return nodes;
}

}  // namespace cityties::graph
