#include "cityties/manifold.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <tuple>

#include "graph/neighbours.hpp"
#include "graph/triangles.hpp"
#include "manifold/tcie.hpp"
#include "reference/smacof.hpp"
#include "support/expect.hpp"

namespace cityties::test {
namespace {

using reference::Matrix;

constexpr std::uint32_t nodes = 90;
const Context context{.device = Device::cpu, .threads = 3};

const Places& towns() {
  static const Places places = random_places(nodes, Coordinates::metres, 10, 4);
  return places;
}

double apart(std::size_t a, std::size_t b) {
  return std::hypot(towns().x[a] - towns().x[b], towns().y[a] - towns().y[b]);
}

/// Flows fall with distance, and the weak ones are dropped.
FlowNetwork gravity_network() {
  std::mt19937_64 random(2);
  std::lognormal_distribution<double> noise(0, 0.4);
  std::vector<Flow> flows;
  for (std::uint32_t a = 0; a < nodes; ++a) {
    for (std::uint32_t b = 0; b < nodes; ++b) {
      flows.push_back({a, b, std::floor(900 * noise(random) / (1 + std::pow(apart(a, b), 2)))});
    }
  }
  return flow_network(context, nodes, flows);
}

Matrix matrix_of(const Neighbours& links) {
  Matrix lengths(links.size(), std::vector<double>(links.size(), never));
  for (std::size_t node = 0; node < links.size(); ++node) {
    for (const NearNode other : links[node]) {
      lengths[node][other.node] = lengths[other.node][node] = other.distance;
    }
  }
  return lengths;
}

TEST(FlowNetwork, OfAnEvenRingHasEveryLinkAtTheFloor) {
  // All strengths and degrees are alike, so both exponents are 0, and C = ln 10 with no triangle.
  std::vector<Flow> flows{{0, 0, 99}, {0, 3, 4}};
  for (std::uint32_t node = 0; node < 7; ++node) {
    flows.insert(flows.end(), {{node, (node + 1) % 7, 4}, {(node + 1) % 7, node, 6}});
  }
  const FlowNetwork ring = flow_network(context, 8, flows);
  EXPECT_EQ(std::tuple(ring.nodes.size(), ring.link_count, ring.triangles, ring.eta, ring.xi),
            std::tuple(7, 7, 0, 0, 0));
  EXPECT_DOUBLE_EQ(ring.constant, std::log(10));
  EXPECT_NEAR(ring.links[3][0].distance, 0.4587, 1e-4);

  for (Flow& flow : flows) {
    flow.amount /= 100;
  }
  EXPECT_EQ(flow_network(context, 8, flows).link_count, 8U);
  EXPECT_TRUE(is_refused([&] { return flow_network(context, 8, flows, {.min_flow = 5}); },
                         "Lower `min_flow`"));
  flows[1].amount = -1;
  EXPECT_TRUE(is_refused([&] { return flow_network(context, 8, flows); }, "a flow of -1"));
}

TEST(FlowNetwork, RanksTrianglesAsAFullListDoes) {
  const FlowNetwork network = gravity_network();
  const Matrix x = matrix_of(network.links);
  std::vector<double> excesses;
  for (std::size_t a = 0; a < x.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      for (std::size_t c = 0; c < b; ++c) {
        std::array sides{x[a][b], x[b][c], x[a][c]};
        std::ranges::sort(sides);
        if (sides[2] < never) {
          excesses.push_back(sides[2] - sides[1] - sides[0]);
        }
      }
    }
  }
  std::ranges::sort(excesses, std::greater{});
  EXPECT_EQ(network.triangles, excesses.size());
  for (const double share : {0.0, 1e-3, 0.3}) {
    EXPECT_NEAR(triangle_excess(context, network.links, share).quantile,
                excesses[static_cast<std::size_t>(share * excesses.size())], 1e-12);
  }
}

TEST(Dichotomy, CountsAsTheDefinitionDoes) {
  const FlowNetwork network = gravity_network();
  const Matrix x = matrix_of(network.links);
  std::array<double, 2> steps{};
  std::array<double, 2> metres{};
  for (std::size_t origin = 0; origin < x.size(); ++origin) {
    for (const NearNode a : network.links[origin]) {
      std::map<double, std::vector<double>> farther;
      for (const NearNode b : network.links[a.node]) {
        if (b.node != origin && x[origin][b.node] > a.distance) {
          farther[x[origin][b.node]].push_back(apart(network.nodes[origin], network.nodes[b.node]));
        }
      }
      if (!farther.empty()) {
        const auto& [distance, ties] = *farther.begin();
        ++steps[distance == never ? 1 : 0];
        metres[distance == never ? 1 : 0] += std::reduce(ties.begin(), ties.end()) / ties.size();
      }
    }
  }
  const Dichotomy found = test_dichotomy(context, network, towns().select(network.nodes));
  EXPECT_EQ(found.linked, steps[0]);
  EXPECT_EQ(found.unlinked, steps[1]);
  EXPECT_NEAR(found.linked_metres, metres[0] / steps[0], 1e-9);
  EXPECT_NEAR(found.unlinked_metres, metres[1] / steps[1], 1e-9);
  EXPECT_LT(found.p, 1e-4);
}

TEST(TrustedPairs, AreThoseOfTheRulesOnWholeMatrices) {
  const FlowNetwork network = gravity_network();
  const Matrix edges = matrix_of(network.localities());
  const Matrix paths = reference::shortest_paths(edges);
  for (const double share : {0.9, 0.4}) {
    const std::vector<bool> boundary = find_boundary(context, network.links, share);
    Matrix inner = edges;
    std::vector<double> depth(edges.size(), never);
    for (std::size_t i = 0; i < edges.size(); ++i) {
      for (std::size_t j = 0; j < edges.size(); ++j) {
        inner[i][j] = boundary[i] || boundary[j] ? never : inner[i][j];
        depth[i] = std::min(depth[i], boundary[j] ? paths[i][j] : never);
      }
    }
    inner = reference::shortest_paths(inner);
    Matrix weights(edges.size(), std::vector<double>(edges.size()));
    for (const WeightedPair& pair :
         trusted_pairs(context, local_graph(network.localities()), boundary, 6)) {
      EXPECT_NEAR(pair.distance, paths[pair.first][pair.second], 1e-9);
      weights[std::max(pair.first, pair.second)][std::min(pair.first, pair.second)] += pair.weight;
    }
    for (std::size_t i = 0; i < edges.size(); ++i) {
      for (std::size_t j = 0; j < i && paths[i][j] < never; ++j) {
        const bool trusted = edges[i][j] < never || inner[i][j] <= paths[i][j] + 1e-9 ||
                             paths[i][j] <= depth[i] + depth[j] + 1e-9;
        ASSERT_EQ(weights[i][j], trusted ? 1 : (paths[i][j] <= 6 ? 0.3 : 0)) << i << ' ' << j;
      }
    }
  }
}

TEST(EmbeddingQuality, IsTheShareOfTheClosestPairsThatAreLocal) {
  const FlowManifold manifold =
      embed_flows(context, gravity_network(), {.swept_dimensions = {2}, .swept_taus = {0}});
  const Matrix edges = matrix_of(manifold.localities);
  std::vector<std::pair<double, bool>> pairs;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      pairs.emplace_back(manifold.embedding.distance(i, j), edges[i][j] < never);
    }
  }
  std::ranges::sort(pairs);
  const auto is_local = [](const auto& pair) { return pair.second; };
  const auto local = std::ranges::count_if(pairs, is_local);
  EXPECT_DOUBLE_EQ(manifold.quality.topological,
                   1.0 * std::count_if(pairs.begin(), pairs.begin() + local, is_local) / local);
  ASSERT_EQ(manifold.sweep.size(), 4U);
  EXPECT_EQ(manifold.sweep[3].topological_quality, manifold.quality.topological);
  // With tau = 0 the local edges are nearly all that is fitted, at the cost of the topology.
  EXPECT_GT(manifold.sweep[2].metric_quality, manifold.sweep[3].metric_quality);
  EXPECT_LT(manifold.sweep[2].topological_quality, manifold.sweep[3].topological_quality);
}

}  // namespace
}  // namespace cityties::test
