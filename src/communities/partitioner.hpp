#pragma once

#include <cstdint>
#include <vector>

#include "cityties/communities.hpp"

namespace cityties {

/// The plug-in "igraph". It may be called from many threads at once.
class Partitioner {
 public:
  virtual ~Partitioner() = default;

  /// [node]: its community. The network must have ties, and no loops or repeats.
  [[nodiscard]] virtual std::vector<std::uint32_t> partition(const SocialNetwork& network,
                                                             CommunityOptions options) const = 0;
};

}  // namespace cityties
