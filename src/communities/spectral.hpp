#pragma once

#include <cstdint>
#include <stop_token>
#include <vector>

#include "cityties/communities.hpp"

namespace cityties {

/// [node]: its community, by Newman's leading-eigenvector method. It needs no seed. The network
/// must have ties, and no loops or repeats. Throws soon after a stop is requested.
std::vector<std::uint32_t> bisect_spectrally(const SocialNetwork& network,
                                             const std::stop_token& stop);

}  // namespace cityties
