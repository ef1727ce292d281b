#pragma once

#include <cstdint>
#include <stop_token>
#include <vector>

#include "cityties/communities.hpp"

namespace cityties {

/// The interface of the plug-in "igraph", which does Leiden and greedy merging. It may be called
/// from many threads at once.
class Partitioner {
 public:
  virtual ~Partitioner() = default;

  /// Returns each node's community. The network must have ties, and no loops or repeats. It throws
  /// soon after a stop is requested.
  [[nodiscard]] virtual std::vector<std::uint32_t> partition(const SocialNetwork& network,
                                                             CommunityOptions options,
                                                             const std::stop_token& stop) const = 0;
};

}  // namespace cityties
