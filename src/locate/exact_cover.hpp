#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "cityties/locate.hpp"

namespace cityties {

struct ExactCover {
  std::vector<std::uint32_t> sites;
  /// Infinite if the time ran out before there was one.
  double bound = 0;
};

/// The plug-in "highs".
class CoverSolver {
 public:
  virtual ~CoverSolver() = default;

  /// Chooses at most as many sites as `start` has. `tick` hears the share of the time used, and may
  /// throw.
  [[nodiscard]] virtual ExactCover solve(const Visitors& visitors,
                                         std::span<const std::uint32_t> start, double seconds,
                                         const std::function<void(double)>& tick) const = 0;
};

}  // namespace cityties
