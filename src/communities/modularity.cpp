#include "communities/modularity.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "communities/partitioner.hpp"
#include "core/plugin.hpp"
#include "core/vectors.hpp"

namespace cityties {
namespace {

/// [part]: its share of all the ends of ties.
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

/// The share of all ties that join two parts.
struct Bridge {
  std::uint32_t first;
  std::uint32_t second;
  double share;
};

std::vector<Bridge> bridges_of(const SocialNetwork& network, const Partition& partition) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, double> ties_between;
  for (const SocialTie tie : network.ties) {
    if (partition[tie.first] != partition[tie.second]) {
      ++ties_between[std::minmax(partition[tie.first], partition[tie.second])];
    }
  }
  return collect<Bridge>(ties_between, [&](const auto& entry) {
    return Bridge{entry.first.first, entry.first.second, entry.second / network.ties.size()};
  });
}

/// Replaces the bridges of both ends by those of the first.
void merge_ends(Bridge merged, std::vector<Bridge>& bridges) {
  std::map<std::uint32_t, double> shares;
  const auto is_merged = [&](std::uint32_t part) {
    return part == merged.first || part == merged.second;
  };
  std::erase_if(bridges, [&](Bridge bridge) {
    if (is_merged(bridge.first) != is_merged(bridge.second)) {
      shares[is_merged(bridge.first) ? bridge.second : bridge.first] += bridge.share;
    }
    return is_merged(bridge.first) || is_merged(bridge.second);
  });
  for (const auto [other, share] : shares) {
    bridges.push_back({merged.first, other, share});
  }
}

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
  for (std::uint32_t place = 0; place < by_size.size(); ++place) {
    rank[by_size[place]] = place;
  }
  return pick(rank, in_order);
}

Partition find_partition(const SocialNetwork& network, const CommunityOptions& options) {
  if (network.ties.empty()) {
    return Partition(network.nodes);
  }
  static const auto& partitioner = load_plugin<Partitioner>("igraph");
  return renumbered(partitioner.partition(network, options));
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

/// Merging two parts adds the share of ties between them, less twice their degree shares' product.
std::vector<SplitStage> split_stages(const SocialNetwork& network, const Partition& partition) {
  std::vector<double> degrees = degree_shares(network, partition);
  std::vector<double> people(degrees.size());
  for (const std::uint32_t part : partition) {
    people[part] += 1.0 / network.nodes;
  }
  SplitStage stage{.modularity = measure_block(network, partition).modularity};
  for (const double share : people) {
    stage.entropy += entropy_term(share);
  }
  std::vector<SplitStage> stages{stage};
  const auto gain = [&](Bridge bridge) {
    return bridge.share - 2 * degrees[bridge.first] * degrees[bridge.second];
  };
  for (std::vector<Bridge> bridges = bridges_of(network, partition); !bridges.empty();) {
    const Bridge best = *std::ranges::max_element(bridges, {}, gain);
    stage.modularity += gain(best);
    stage.entropy -= entropy_term(people[best.first]) + entropy_term(people[best.second]);
    people[best.first] += people[best.second];
    degrees[best.first] += degrees[best.second];
    stage.entropy += entropy_term(people[best.first]);
    stages.push_back(stage);
    merge_ends(best, bridges);
  }
  stages.back() = {};  // one community has exactly 0 of both
  std::ranges::reverse(stages);
  return stages;
}

}  // namespace cityties
