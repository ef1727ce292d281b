#pragma once

#include <cstdint>
#include <stop_token>
#include <vector>

#include "cityties/communities.hpp"

namespace cityties {

/// Returns each node's community by Newman's leading-eigenvector method, which needs no seed. The
/// network must have ties, and no loops or repeats. It throws soon after a stop is requested.
std::vector<std::uint32_t> bisect_spectrally(const SocialNetwork& network,
                                             const std::stop_token& stop);

}  // namespace cityties
