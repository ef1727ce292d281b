#pragma once

#include <span>

#include "common/sweep.hpp"
#include "paths/hierarchy.hpp"

namespace cityties::paths {

struct PreparedSweep {
  Sweep sweep;
  /// No trip between the zones is longer.
  double longest = 0;
};

/// Lays out the part of a hierarchy that paths between the zones can use. Each zone is a node and
/// the length of the way to it. Lengths become the finest decimal ticks that cannot overflow.
PreparedSweep prepare_sweep(const Hierarchy& hierarchy, std::span<const Arc> zones);

}  // namespace cityties::paths
