#include "graph/graph.hpp"

#include <gtest/gtest.h>

#include "graph/components.hpp"
#include "graph/triangles.hpp"

namespace cityties::test {
namespace {

using Nodes = std::vector<std::uint32_t>;

TEST(Graph, DropsLoopsAndKeepsTheShortestOfParallelEdges) {
  const std::vector<graph::Edge> edges{{0, 0, 1}, {0, 1, 5}, {0, 1, 2}};
  const graph::Graph built = graph::make_graph(2, edges);
  ASSERT_EQ(built[0].size(), 1U);
  EXPECT_EQ(built[0][0].length, 2);
  EXPECT_TRUE(built[1].empty());
}

TEST(Graph, JoinsAOneWayEdgeOnlyToAnUndirectedComponent) {
  const std::vector<graph::Edge> edges{{1, 2, 1}, {2, 1, 1}, {2, 3, 1}};
  EXPECT_EQ(graph::largest_strong_component(graph::make_graph(4, edges)), (Nodes{1, 2}));
  EXPECT_EQ(graph::connected_components(graph::make_undirected(4, edges)).members,
            (std::vector<Nodes>{{1, 2, 3}, {0}}));
}

TEST(Graph, MeasuresHowFarATriangleBreaksTheInequality) {
  const Neighbours links{{{1, 1}, {2, 7}}, {{0, 1}, {2, 2}}, {{1, 2}, {0, 7}}};
  const TriangleExcess excess = triangle_excess({}, links, 0);
  EXPECT_EQ(excess.triangles, 1U);
  EXPECT_EQ(excess.quantile, 4);
}

}  // namespace
}  // namespace cityties::test
