#pragma once

#include <cstdint>
#include <span>
#include <stop_token>
#include <vector>

#include "cityties/communities.hpp"

namespace cityties {

/// The community of each node.
using Partition = std::vector<std::uint32_t>;

/// Renumbers the communities from 0, by falling size and then by first node.
Partition renumbered(std::span<const std::uint32_t> labels);

/// Finds a network's communities. A network with no ties is left in one piece.
Partition find_partition(const SocialNetwork& network, const CommunityOptions& options,
                         const std::stop_token& stop = {});

/// Measures a partition. Its modularity is the share of ties within parts, less the sum over parts
/// of (the part's degrees / twice the ties)^2.
Block measure_block(const SocialNetwork& network, const Partition& partition);

std::vector<SplitStage> split_stages(const SocialNetwork& network, const Partition& partition);

}  // namespace cityties
