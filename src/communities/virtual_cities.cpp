// A virtual city is a union of blocks. Its graph is never built, because equation 2.2 needs only
// three sums over the blocks.

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "cityties/communities.hpp"
#include "communities/modularity.hpp"
#include "core/parallel.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "statistics/averages.hpp"
#include "statistics/shuffle.hpp"

namespace cityties {
namespace {

/// With m ties, internal share f and modularity Q, the estimate is
/// sum(m f) / sum(m) - sum(m^2 (f - Q)) / sum(m)^2.
struct UnionSums {
  double ties = 0;
  double internal = 0;
  double expected = 0;

  static UnionSums of(const Block& block) {
    const auto ties = static_cast<double>(block.ties);
    return {ties, ties * block.internal_share,
            ties * ties * (block.internal_share - block.modularity)};
  }

  void add(UnionSums more) {
    *this = {ties + more.ties, internal + more.internal, expected + more.expected};
  }

  [[nodiscard]] double estimate() const { return (internal - expected / ties) / ties; }
};

/// Calls take(block) for each block of one virtual city.
template <class Take>
void draw_blocks(std::uint64_t seed, std::uint32_t city, std::size_t count, std::size_t among,
                 const Take& take) {
  for (std::size_t first = 0; first < count; first += 4) {
    const RandomWords words = draw(seed, Purpose::blocks, city, first / 4, count);
    const std::array all{words.a, words.b, words.c, words.d};
    for (std::size_t i = 0; i < std::min(all.size(), count - first); ++i) {
      take(to_index(all[i], among));
    }
  }
}

SocialNetwork random_network(const GrowthOptions& growth, std::uint64_t seed, std::uint32_t index) {
  SocialNetwork network{.nodes = growth.nodes};
  for (std::uint32_t first = 0; first < growth.nodes; ++first) {
    for (std::uint32_t second = first + 1; second < growth.nodes; ++second) {
      if (to_uniform(draw(seed, Purpose::graph, index, first, second).a) < growth.probability) {
        network.ties.push_back({first, second});
      }
    }
  }
  return network;
}

}  // namespace

double union_estimate(std::span<const Block> blocks) {
  UnionSums sums;
  for (const Block& block : blocks) {
    sums.add(UnionSums::of(block));
  }
  return sums.estimate();
}

double union_estimate(const Block& block, double copies) {
  return block.internal_share - (block.internal_share - block.modularity) / copies;
}

Ensemble draw_ensemble(const Context& context, std::span<const Block> blocks, std::size_t nodes,
                       std::size_t draws, std::uint64_t seed) {
  const double mean_nodes = mean_of(collect(blocks, &Block::nodes));
  if (!(mean_nodes > 0) || nodes < 1 || nodes > max_network_nodes) {
    refuse("A virtual city of {} people was asked for. Give 1 to {}, and blocks to draw from.",
           nodes, max_network_nodes);
  }
  const auto count = static_cast<std::size_t>(std::max(1.0, std::rint(nodes / mean_nodes)));
  if (draws < 1 || draws > max_ensemble_draws || 1.0 * draws * count > max_drawn_blocks) {
    refuse("{} draws of {} blocks were asked for. Give 1 to {} draws, and {:g} blocks in all.",
           draws, count, max_ensemble_draws, max_drawn_blocks);
  }
  const auto terms = collect<UnionSums>(blocks, UnionSums::of);
  std::vector<double> estimates(draws);
  parallel_chunks(thread_count(context), draws, 20'000 / count + 1,
                  [&](std::size_t begin, std::size_t end, std::size_t thread) {
                    for (std::size_t city = begin; city < end; ++city) {
                      UnionSums sums;
                      draw_blocks(seed, city, count, terms.size(),
                                  [&](std::size_t block) { sums.add(terms[block]); });
                      estimates[city] = sums.estimate();
                    }
                    if (thread == 0) {
                      report_progress(context, "Drawing virtual cities", 1.0 * end / draws);
                    }
                  });
  std::erase_if(estimates, [](double estimate) { return std::isnan(estimate); });
  hwy::VQSort(estimates.data(), estimates.size(), hwy::SortAscending());
  const auto at = [&](double share) {
    return estimates.empty() ? NAN : quantile_of_sorted(estimates, share);
  };
  return {nodes, count, at(0), at(0.025), at(0.5), at(0.975), at(1)};
}

Growth grow_random_cities(const Context& context, const GrowthOptions& growth,
                          const CommunityOptions& options) {
  const auto is_usable = [](std::size_t count) { return count >= 1 && count <= 10'000; };
  if (!(growth.probability > 0 && growth.probability <= 1) || growth.nodes < 2 ||
      growth.nodes > 1000 || !is_usable(growth.blocks) || !is_usable(growth.unions) ||
      !std::ranges::all_of(growth.sizes, is_usable)) {
    refuse(
        "Give random blocks of 2 to 1000 people with a probability above 0 and up to 1, and 1 to "
        "10000 blocks and unions.");
  }
  const int threads = thread_count(context);
  std::vector<Block> blocks(growth.blocks);
  parallel_for(threads, blocks.size(), [&](std::size_t index, std::size_t thread) {
    const SocialNetwork network = random_network(growth, options.seed, index);
    blocks[index] = measure_block(network, find_partition(network, options));
    if (thread == 0) {
      report_progress(context, "Drawing random blocks", 1.0 * index / blocks.size());
    }
  });
  Growth grown{.mean_block = {.nodes = growth.nodes,
                              .ties = static_cast<std::size_t>(
                                  std::lrint(mean_of(collect(blocks, &Block::ties)))),
                              .modularity = mean_of(collect(blocks, &Block::modularity)),
                              .internal_share = mean_of(collect(blocks, &Block::internal_share))}};

  // The jobs are indexed [size][union]. They are taken from the end, where the largest usually are.
  const std::size_t count = growth.sizes.size() * growth.unions;
  std::vector<double> estimated(count);
  std::vector<double> repartitioned(count);
  parallel_for(threads, count, [&](std::size_t turn, std::size_t thread) {
    if (thread == 0) {
      report_progress(context, "Joining random blocks", 1.0 * turn / count);
    }
    const std::size_t index = count - 1 - turn;
    SocialNetwork joined;
    UnionSums sums;
    draw_blocks(options.seed, index % growth.unions, growth.sizes[index / growth.unions],
                blocks.size(), [&](std::uint32_t block) {
                  const auto offset = static_cast<std::uint32_t>(joined.nodes);
                  for (const SocialTie tie : random_network(growth, options.seed, block).ties) {
                    joined.ties.push_back({offset + tie.first, offset + tie.second});
                  }
                  joined.nodes += growth.nodes;
                  sums.add(UnionSums::of(blocks[block]));
                });
    estimated[index] = sums.estimate();
    repartitioned[index] = measure_block(joined, find_partition(joined, options)).modularity;
  });
  for (const std::size_t size : growth.sizes) {
    const auto mean = [&](std::span<const double> values) {
      return mean_of(values.subspan(grown.sizes.size() * growth.unions, growth.unions));
    };
    const Ensemble ensemble =
        draw_ensemble(context, blocks, size * growth.nodes, 1000, options.seed);
    grown.sizes.push_back({size, union_estimate(grown.mean_block, size), mean(estimated),
                           ensemble.least, ensemble.most, mean(repartitioned)});
  }
  return grown;
}

}  // namespace cityties
