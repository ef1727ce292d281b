#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "cityties/locate.hpp"

namespace cityties {

struct ExactCover {
  std::vector<std::uint32_t> sites;
  /// No choice covers more users. It is infinite until the search has found one.
  double bound = HUGE_VAL;
};

/// The plug-in "highs".
class CoverSolver {
 public:
  virtual ~CoverSolver() = default;

  /// Searches for the best choice of at most as many sites as `start` has, and returns when that is
  /// proved. `report` hears the best sites and bound whenever either improves, and must not throw.
  virtual void solve(const Visitors& visitors, std::span<const std::uint32_t> start,
                     const std::function<void(const ExactCover&)>& report) const = 0;
};

}  // namespace cityties
