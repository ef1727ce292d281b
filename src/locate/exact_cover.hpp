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
  /// An upper bound on the users that any choice covers. It is infinite until the search has found
  /// a bound.
  double bound = HUGE_VAL;
};

/// The interface of the plug-in "highs", which chooses sites by integer programming.
class CoverSolver {
 public:
  virtual ~CoverSolver() = default;

  /// Searches for the best choice of at most as many sites as `start` has, and returns once it is
  /// proved best. It calls `report` with the best sites and bound whenever either improves.
  /// `report` must not throw.
  virtual void solve(const Visitors& visitors, std::span<const std::uint32_t> start,
                     const std::function<void(const ExactCover&)>& report) const = 0;
};

}  // namespace cityties
