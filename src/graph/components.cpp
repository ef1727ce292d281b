#include "graph/components.hpp"

#include <algorithm>
#include <functional>

namespace cityties::graph {

Graph make_undirected(std::size_t nodes, std::span<const Edge> edges) {
  std::vector<Edge> both(edges.begin(), edges.end());
  for (const Edge& edge : edges) {
    both.push_back({edge.to, edge.from, edge.length});
  }
  return make_graph(nodes, both);
}

Components connected_components(const Graph& graph) {
  Components found{.members = {},
                   .of = std::vector<std::uint32_t>(graph.size()),
                   .position = std::vector<std::uint32_t>(graph.size())};
  std::vector<bool> seen(graph.size());
  for (std::uint32_t start = 0; start < graph.size(); ++start) {
    if (seen[start]) {
      continue;
    }
    seen[start] = true;
    std::vector<std::uint32_t>& members = found.members.emplace_back(1, start);
    for (std::size_t next = 0; next < members.size(); ++next) {
      for (const Arc arc : graph[members[next]]) {
        if (!seen[arc.node]) {
          seen[arc.node] = true;
          members.push_back(arc.node);
        }
      }
    }
    std::ranges::sort(members);
  }
  std::ranges::stable_sort(found.members, std::greater{}, &std::vector<std::uint32_t>::size);
  for (std::uint32_t component = 0; component < found.members.size(); ++component) {
    for (std::uint32_t position = 0; const std::uint32_t node : found.members[component]) {
      found.of[node] = component;
      found.position[node] = position++;
    }
  }
  return found;
}

Graph subgraph(const Graph& graph, const Components& components, std::size_t component) {
  Graph part;
  for (const std::uint32_t node : components.members[component]) {
    for (Arc& arc : part.emplace_back(graph[node])) {
      arc.node = components.position[arc.node];
    }
  }
  return part;
}

}  // namespace cityties::graph
