#pragma once

#include <cstdint>
#include <span>
#include <stop_token>
#include <vector>

#include "cityties/communities.hpp"

namespace cityties {

/// [node]
using Partition = std::vector<std::uint32_t>;

/// Numbered from 0, by falling size and then by first node.
Partition renumbered(std::span<const std::uint32_t> labels);

/// A network with no ties is left in one piece.
Partition find_partition(const SocialNetwork& network, const CommunityOptions& options,
                         const std::stop_token& stop = {});

/// The modularity is the internal share less the sum of (a part's degrees / 2 ties)^2.
Block measure_block(const SocialNetwork& network, const Partition& partition);

std::vector<SplitStage> split_stages(const SocialNetwork& network, const Partition& partition);

}  // namespace cityties
