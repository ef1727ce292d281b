#include "cityties/communities.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "communities/modularity.hpp"
#include "core/vectors.hpp"
#include "support/expect.hpp"

namespace cityties::test {
namespace {

/// The sum over ordered pairs in one part of (tied - degree * degree / 2m) / 2m.
double reference_modularity(const SocialNetwork& network, const Partition& partition) {
  reference::Matrix tied(network.nodes, std::vector<double>(network.nodes));
  std::vector<double> degree(network.nodes);
  for (const auto [first, second] : network.ties) {
    tied[first][second] = tied[second][first] = 1;
    ++degree[first];
    ++degree[second];
  }
  const double ends = 2.0 * network.ties.size();
  double sum = 0;
  for (std::size_t i = 0; i < network.nodes; ++i) {
    for (std::size_t j = 0; j < network.nodes; ++j) {
      sum += partition[i] == partition[j] ? (tied[i][j] - degree[i] * degree[j] / ends) / ends : 0;
    }
  }
  return sum;
}

/// Three triangles in a chain, a stray pair, a loop and a repeat.
SocialCity triangle_town() {
  return {"town",
          {11,
           {{0, 1},
            {1, 2},
            {2, 0},
            {3, 4},
            {4, 5},
            {5, 3},
            {6, 7},
            {7, 8},
            {8, 6},
            {2, 3},
            {5, 6},
            {9, 10},
            {4, 4},
            {1, 0}}}};
}

TEST(Communities, OfThreeTrianglesAreAsWorkedByHand) {
  for (const PartitionMethod method : {PartitionMethod::greedy, PartitionMethod::leiden}) {
    const CityCommunities town = find_communities({}, std::vector{triangle_town()}, {method})[0];
    EXPECT_EQ(town.community, (Partition{0, 0, 0, 1, 1, 1, 2, 2, 2}));
    // Four of the nine have 3 ties, and the triangles' degrees add up to 7, 8 and 7.
    EXPECT_TRUE(are_close(
        std::vector{town.mean_degree, town.degree_variance, town.clustering, town.modularity,
                    town.union_estimate},
        std::vector{22.0 / 9, 5.0 / 18, 9.0 / 17, 9.0 / 11 - 162.0 / 484, 2.0 / 3}, 1e-12));
    ASSERT_EQ(town.stages.size(), 3U);
    EXPECT_NEAR(town.stages[1].modularity, 10.0 / 11 - (225.0 + 49) / 484, 1e-12);
    EXPECT_NEAR(town.stages[1].entropy, std::log(3) - 2 * std::log(2) / 3, 1e-12);
  }
}

/// Cliques of one size, with no ties between them.
SocialNetwork cliques(std::uint32_t count, std::uint32_t size) {
  SocialNetwork network{.nodes = std::size_t{count} * size};
  for (std::uint32_t node = 0; node < network.nodes; ++node) {
    for (std::uint32_t other = node - node % size; other < node; ++other) {
      network.ties.push_back({other, node});
    }
  }
  return network;
}

TEST(Partition, OfAwkwardNetworksIsTheSameByEveryMethod) {
  SocialNetwork star{.nodes = 200};
  for (std::uint32_t leaf = 1; leaf < star.nodes; ++leaf) {
    star.ties.push_back({0, leaf});
  }
  for (const PartitionMethod method :
       {PartitionMethod::greedy, PartitionMethod::leiden, PartitionMethod::spectral}) {
    EXPECT_EQ(find_partition(star, {method}), Partition(200));
    for (const std::uint32_t size : {2, 3, 33}) {
      EXPECT_EQ(find_partition(cliques(1, size), {method}), Partition(size));
      EXPECT_EQ(find_partition(cliques(5, size), {method}),
                collect<std::uint32_t>(indices_below(std::size_t{5} * size),
                                       [&](std::uint32_t node) { return node / size; }));
    }
    EXPECT_EQ(find_partition({4, {{1, 2}}}, {method}), (Partition{1, 0, 0, 2}));
  }
}

TEST(Partition, OfALongChainByBisectionIsNearlyTheBest) {
  // The top eigenvalues are nearly equal. The best is about sqrt(n) pieces, with 1 - 2 / sqrt(n).
  SocialNetwork chain{.nodes = 2500};
  for (std::uint32_t node = 1; node < chain.nodes; ++node) {
    chain.ties.push_back({node - 1, node});
  }
  const Partition pieces = find_partition(chain, {PartitionMethod::spectral});
  EXPECT_NEAR(measure_block(chain, pieces).modularity, 0.96, 0.005);
}

TEST(SplitStages, FromSinglePeoplePeakAtTheGreedyPartition) {
  // A ring of eight cliques of four.
  SocialNetwork ring{.nodes = 32};
  for (std::uint32_t node = 0; node < 32; ++node) {
    for (std::uint32_t other = node - node % 4; other < node; ++other) {
      ring.ties.push_back({other, node});
    }
    if (node % 4 == 3) {
      ring.ties.push_back({node, (node + 1) % 32});
    }
  }
  const std::vector<SplitStage> stages = split_stages(ring, indices_below(32));
  ASSERT_EQ(stages.size(), 32U);
  EXPECT_NEAR(stages[7].modularity, 6.0 / 7 - 1.0 / 8, 1e-12);
  EXPECT_NEAR(stages[7].entropy, std::log(8), 1e-12);
}

TEST(UnionEstimate, IsTheModularityOfTheUnionWithAnyPartitions) {
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 20; ++trial) {
    SocialNetwork whole;
    Partition all;
    std::vector<Block> blocks;
    for (std::uint32_t block = 0; block < 4; ++block) {
      SocialNetwork network{.nodes = 1 + random() % 12};
      Partition partition;
      for (std::uint32_t node = 0; node < network.nodes; ++node) {
        all.push_back(3 * block + partition.emplace_back(random() % 3));
        for (std::uint32_t other = random() % 3; other < node; other += 1 + random() % 3) {
          network.ties.push_back({other, node});
          whole.ties.emplace_back(whole.nodes + other, whole.nodes + node);
        }
      }
      whole.nodes += network.nodes;
      blocks.push_back(measure_block(network, partition));
    }
    EXPECT_NEAR(union_estimate(blocks), reference_modularity(whole, all), 1e-14);
    const Block& largest = *std::ranges::max_element(blocks, {}, &Block::ties);
    EXPECT_NEAR(union_estimate(largest, 7), union_estimate(std::vector(7, largest)), 1e-14);
  }
}

TEST(Ensemble, SpansWhatTwoKindsOfBlockCanMake) {
  // Two cliques score 1/2 if alike, and 1 - (1/4)^2 - (3/4)^2 if one has three times the ties.
  const std::vector<Block> blocks{{2, 1, 0, 1}, {4, 3, 0, 1}};
  const Ensemble ensemble = draw_ensemble({.threads = 3}, blocks, 7, 200);
  EXPECT_EQ(ensemble.blocks, 2U);
  EXPECT_TRUE(
      are_close(std::vector{ensemble.least, ensemble.most}, std::vector{0.375, 0.5}, 1e-12));
  EXPECT_TRUE(ensemble.replicates(0.4));
  EXPECT_FALSE(ensemble.replicates(0.51));
  EXPECT_EQ(draw_ensemble({.threads = 1}, blocks, 9000, 300).median,
            draw_ensemble({.threads = 3}, blocks, 9000, 300).median);
  EXPECT_TRUE(is_refused([&] { return draw_ensemble({}, blocks, 90'000'000, 1'000'000); },
                         "blocks in all"));
}

TEST(Communities, TakeGivenPartitionsAndReturnedMentions) {
  SocialCity town = triangle_town();
  town.communities = {5, 5, 5, 5, 5, 5, 2, 2, 2, no_community, no_community};
  EXPECT_NEAR(find_communities({}, {&town, 1})[0].modularity, 10.0 / 11 - 274.0 / 484, 1e-12);
  town.communities[0] = no_community;
  EXPECT_TRUE(is_refused([&] { return find_communities({}, {&town, 1}); }, "not in the partition"));
  EXPECT_EQ(reciprocated({{2, 1}, {0, 1}, {0, 1}, {1, 2}, {3, 3}}),
            (std::vector<SocialTie>{{1, 2}}));
}

}  // namespace
}  // namespace cityties::test
