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

/// The pairs that mention each other.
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
  /// Loops and repeats are dropped, and only the largest connected part is used.
  SocialNetwork network{};
  /// [node], if they are not to be found. Subcommunities are numbered within their communities.
  std::vector<std::uint32_t> communities{};
  std::vector<std::uint32_t> subcommunities{};
};

/// A network taken by itself, with a partition of its own.
struct Block {
  std::size_t nodes = 0;
  std::size_t ties = 0;
  double modularity = 0;
  /// Of its ties, those within one part.
  double internal_share = 0;
};

/// Equation 2.2: the modularity of the blocks side by side, each keeping its own partition. The
/// best partition of that union may score much more. NaN if there are no ties.
double union_estimate(std::span<const Block> blocks);

/// Equation 2.4: the same of so many copies of one block.
double union_estimate(const Block& block, double copies);

struct SplitStage {
  double modularity = 0;
  /// Of the communities' shares of the nodes, in nats.
  double entropy = 0;
};

struct CityCommunities {
  std::string name;
  /// The nodes of the giant component, which all else here is about.
  std::vector<std::uint32_t> members{};
  std::size_t ties = 0;
  double mean_degree = 0;
  /// With the divisor n - 1.
  double degree_variance = 0;
  /// Three times the triangles, over the paths of two ties.
  double clustering = 0;

  /// [member]; communities are numbered from the largest.
  std::vector<std::uint32_t> community{};
  std::vector<std::uint32_t> subcommunity{};
  double modularity = 0;
  /// [community], without its ties to others.
  std::vector<Block> blocks{};
  double union_estimate = 0;
  /// [communities - 1]: as the communities are merged greedily, read backwards.
  std::vector<SplitStage> stages{};
};

/// The cities are worked on side by side.
std::vector<CityCommunities> find_communities(const Context& context,
                                              std::span<const SocialCity> cities,
                                              const CommunityOptions& options = {});

/// Virtual cities of one size, each a draw with replacement from a city's blocks.
struct Ensemble {
  std::size_t nodes = 0;
  std::size_t blocks = 0;
  /// Of their union estimates.
  double least = 0;
  double low = 0;
  double median = 0;
  double high = 0;
  double most = 0;

  /// The extremes widen with the draws; `low` and `high` bound the middle 95%.
  [[nodiscard]] bool replicates(double modularity) const {
    return least <= modularity && modularity <= most;
  }
};

Ensemble draw_ensemble(const Context& context, std::span<const Block> blocks, std::size_t nodes,
                       std::size_t draws, std::uint64_t seed = 1);

struct GrowthOptions {
  /// Of each Erdős–Rényi block.
  std::size_t nodes = 100;
  double probability = 0.2;
  std::size_t blocks = 1000;
  /// Of each size.
  std::size_t unions = 20;
  std::vector<std::size_t> sizes{1, 2, 5, 10, 20, 50};
};

struct Growth {
  /// Its ties are the mean, rounded.
  Block mean_block{};
  struct Size {
    std::size_t blocks = 0;
    /// By equation 2.4 of the mean block.
    double predicted = 0;
    /// By equation 2.2: the mean over the unions, and the extremes of 1000 draws.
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
