#pragma once

// Compares cities by the communities in their social networks, as in "Comparison of social
// structures within cities of very different sizes". Leiden and greedy merging are igraph's.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "cityties/context.hpp"

namespace cityties {

inline constexpr std::size_t max_network_nodes = 100'000'000;
inline constexpr std::size_t max_ensemble_draws = 10'000'000;
inline constexpr double max_drawn_blocks = 1e11;

struct SocialTie {
  std::uint32_t first = 0;
  std::uint32_t second = 0;

  auto operator<=>(const SocialTie&) const = default;
};

struct SocialNetwork {
  std::size_t nodes = 0;
  std::vector<SocialTie> ties{};
};

/// Returns the pairs of people who each mention the other.
std::vector<SocialTie> reciprocated(std::vector<SocialTie> mentions);

enum class PartitionMethod : std::uint8_t {
  greedy,    ///< Clauset, Newman and Moore's merging, which gives the paper's tables.
  leiden,    ///< Traag, Waltman and van Eck's method, which scores higher and scales better.
  spectral,  ///< Bisection by the leading eigenvector.
};

struct CommunityOptions {
  PartitionMethod method = PartitionMethod::leiden;
  std::uint64_t seed = 1;
};

inline constexpr std::uint32_t no_community = 0xffff'ffff;

struct SocialCity {
  std::string name;
  /// Loops and repeated ties are dropped, and only the largest connected part is used.
  SocialNetwork network{};
  /// Each node's community, if these are known and need not be found. Subcommunities are numbered
  /// within their communities.
  std::vector<std::uint32_t> communities{};
  std::vector<std::uint32_t> subcommunities{};
};

/// Summarises a network, such as one community, that is partitioned on its own.
struct Block {
  std::size_t nodes = 0;
  std::size_t ties = 0;
  double modularity = 0;
  /// The share of its ties that stay within one part.
  double internal_share = 0;
};

/// Returns the modularity of the blocks side by side, each keeping its own partition (equation
/// 2.2). The best partition of that union may score much more. It is NaN if there are no ties.
double union_estimate(std::span<const Block> blocks);

/// Returns the same estimate for a number of copies of one block (equation 2.4).
double union_estimate(const Block& block, double copies);

struct SplitStage {
  double modularity = 0;
  /// The entropy of the communities' shares of the nodes, in nats.
  double entropy = 0;
};

struct CityCommunities {
  std::string name;
  /// The nodes of the largest connected component. All the other results describe only these.
  std::vector<std::uint32_t> members{};
  std::size_t ties = 0;
  double mean_degree = 0;
  /// The sample variance, which divides by n - 1.
  double degree_variance = 0;
  /// Three times the number of triangles, divided by the number of paths of two ties.
  double clustering = 0;

  /// The community of each member. Communities are numbered from the largest.
  std::vector<std::uint32_t> community{};
  std::vector<std::uint32_t> subcommunity{};
  double modularity = 0;
  /// Each community as a network of its own, without its ties to the others.
  std::vector<Block> blocks{};
  double union_estimate = 0;
  /// Element k describes the partition into k + 1 communities. The stages are those of merging the
  /// communities greedily, read backwards.
  std::vector<SplitStage> stages{};
};

/// Finds the communities of each city. Several cities are worked on in parallel.
std::vector<CityCommunities> find_communities(const Context& context,
                                              std::span<const SocialCity> cities,
                                              const CommunityOptions& options = {});

/// Describes virtual cities of one size, each made of blocks drawn with replacement from a real
/// city's.
struct Ensemble {
  std::size_t nodes = 0;
  std::size_t blocks = 0;
  /// These describe the spread of the virtual cities' union estimates.
  double least = 0;
  double low = 0;
  double median = 0;
  double high = 0;
  double most = 0;

  /// Tests a modularity against the ensemble. The extremes widen with the number of draws, whereas
  /// `low` and `high` bound the middle 95%.
  [[nodiscard]] bool replicates(double modularity) const {
    return least <= modularity && modularity <= most;
  }
};

Ensemble draw_ensemble(const Context& context, std::span<const Block> blocks, std::size_t nodes,
                       std::size_t draws, std::uint64_t seed = 1);

struct GrowthOptions {
  /// The number of nodes in each block, which is an Erdős–Rényi random graph.
  std::size_t nodes = 100;
  double probability = 0.2;
  std::size_t blocks = 1000;
  /// The number of unions that are made of each size.
  std::size_t unions = 20;
  std::vector<std::size_t> sizes{1, 2, 5, 10, 20, 50};
};

struct Growth {
  /// The average block. Its number of ties is rounded.
  Block mean_block{};
  struct Size {
    std::size_t blocks = 0;
    /// The modularity that equation 2.4 predicts from the mean block.
    double predicted = 0;
    /// The modularity that equation 2.2 estimates: its mean over the unions, and its extremes over
    /// 1000 draws.
    double estimated = 0;
    double least = 0;
    double most = 0;
    /// The mean modularity of the unions when they are partitioned afresh.
    double repartitioned = 0;
  };
  std::vector<Size> sizes{};
};

/// Grows virtual cities from random graphs.
Growth grow_random_cities(const Context& context, const GrowthOptions& growth,
                          const CommunityOptions& options = {});

}  // namespace cityties
