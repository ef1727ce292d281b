#include "communities/modularity.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <queue>
#include <utility>

#include "communities/partitioner.hpp"
#include "communities/spectral.hpp"
#include "core/plugin.hpp"
#include "core/vectors.hpp"

namespace cityties {
namespace {

/// Returns each part's share of all the ends of ties.
std::vector<double> degree_shares(const SocialNetwork& network, const Partition& partition) {
  std::vector<double> degrees(std::ranges::max(partition) + 1);
  for (const SocialTie tie : network.ties) {
    ++degrees[partition[tie.first]];
    ++degrees[partition[tie.second]];
  }
  return collect(degrees, [&](double degree) { return degree / (2.0 * network.ties.size()); });
}

double entropy_term(double share) {
  return share > 0 ? -share * std::log(share) : 0;
}

/// Merges the parts of a partition greedily. A merge raises the modularity by the share of the ties
/// between the two parts, which is called a bridge, less twice the product of their degree shares.
/// A gain on the heap is never too low, since gains rise only where bridges are joined, and those
/// are pushed again.
class Merger {
 public:
  Merger(const SocialNetwork& network, const Partition& partition)
      : degrees_(degree_shares(network, partition)), bridges_(degrees_.size()) {
    for (const SocialTie tie : network.ties) {
      if (const auto [one, other] = std::pair(partition[tie.first], partition[tie.second]);
          one != other) {
        bridges_[other][one] = bridges_[one][other] += 1.0 / network.ties.size();
      }
    }
    for (std::uint32_t part = 0; part < bridges_.size(); ++part) {
      for (const auto [other, share] : bridges_[part]) {
        offers_.push(merge_of(part, other));
      }
    }
  }

  struct Merge {
    double gain;
    std::uint32_t kept;
    std::uint32_t absorbed;

    auto operator<=>(const Merge&) const = default;
  };

  /// Makes the best merge, if any is left.
  std::optional<Merge> next() {
    while (!offers_.empty()) {
      const Merge offered = offers_.top();
      offers_.pop();
      if (!bridges_[offered.kept].contains(offered.absorbed)) {
        continue;
      }
      const Merge merge = merge_of(offered.kept, offered.absorbed);
      if (merge.gain >= offered.gain) {
        make(merge);
        return merge;
      }
      offers_.push(merge);
    }
    return std::nullopt;
  }

 private:
  /// Plans a merge so that the part with fewer bridges is absorbed, which moves less data.
  Merge merge_of(std::uint32_t one, std::uint32_t other) {
    const double gain = bridges_[one][other] - 2 * degrees_[one] * degrees_[other];
    return bridges_[one].size() >= bridges_[other].size() ? Merge{gain, one, other}
                                                          : Merge{gain, other, one};
  }

  void make(Merge merge) {
    degrees_[merge.kept] += degrees_[merge.absorbed];
    for (const auto [other, share] : std::exchange(bridges_[merge.absorbed], {})) {
      bridges_[other].erase(merge.absorbed);
      if (other != merge.kept) {
        bridges_[other][merge.kept] = bridges_[merge.kept][other] += share;
        offers_.push(merge_of(merge.kept, other));
      }
    }
  }

  std::vector<double> degrees_;
  /// The share of all ties that join two parts, indexed [part][other part].
  std::vector<std::map<std::uint32_t, double>> bridges_;
  std::priority_queue<Merge> offers_;
};

}  // namespace

Partition renumbered(std::span<const std::uint32_t> labels) {
  std::map<std::uint32_t, std::uint32_t> first_seen;
  std::vector<std::size_t> sizes;
  const Partition in_order = collect<std::uint32_t>(labels, [&](std::uint32_t label) {
    const std::uint32_t part = first_seen.try_emplace(label, first_seen.size()).first->second;
    sizes.resize(first_seen.size());
    ++sizes[part];
    return part;
  });
  std::vector<std::uint32_t> by_size = indices_below(sizes.size());
  std::ranges::stable_sort(by_size, std::greater{}, [&](std::size_t part) { return sizes[part]; });
  std::vector<std::uint32_t> rank(sizes.size());
  for (std::uint32_t position = 0; position < by_size.size(); ++position) {
    rank[by_size[position]] = position;
  }
  return pick(rank, in_order);
}

Partition find_partition(const SocialNetwork& network, const CommunityOptions& options,
                         const std::stop_token& stop) {
  if (network.ties.empty()) {
    return Partition(network.nodes);
  }
  if (options.method == PartitionMethod::spectral) {
    return renumbered(bisect_spectrally(network, stop));
  }
  static const auto& partitioner = load_plugin<Partitioner>("igraph");
  return renumbered(partitioner.partition(network, options, stop));
}

Block measure_block(const SocialNetwork& network, const Partition& partition) {
  Block block{.nodes = network.nodes, .ties = network.ties.size()};
  if (block.ties > 0) {
    const std::vector<double> shares = degree_shares(network, partition);
    const auto is_internal = [&](SocialTie tie) {
      return partition[tie.first] == partition[tie.second];
    };
    block.internal_share = 1.0 * std::ranges::count_if(network.ties, is_internal) / block.ties;
    block.modularity = block.internal_share - dot(shares, shares);
  }
  return block;
}

std::vector<SplitStage> split_stages(const SocialNetwork& network, const Partition& partition) {
  std::vector<double> people(std::ranges::max(partition) + 1);
  for (const std::uint32_t part : partition) {
    people[part] += 1.0 / network.nodes;
  }
  SplitStage stage{.modularity = measure_block(network, partition).modularity};
  for (const double share : people) {
    stage.entropy += entropy_term(share);
  }
  std::vector<SplitStage> stages{stage};
  for (Merger merger(network, partition); const std::optional merge = merger.next();) {
    stage.modularity += merge->gain;
    stage.entropy -= entropy_term(people[merge->kept]) + entropy_term(people[merge->absorbed]);
    people[merge->kept] += people[merge->absorbed];
    stage.entropy += entropy_term(people[merge->kept]);
    stages.push_back(stage);
  }
  stages.back() = {};  // one community has exactly 0 of both
  std::ranges::reverse(stages);
  return stages;
}

}  // namespace cityties
