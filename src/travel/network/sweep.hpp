#pragma once

#include <span>

#include "common/sweep.hpp"
#include "graph/hierarchy.hpp"

namespace cityties {

struct PreparedSweep {
  Sweep sweep;
  /// No trip between the zones is longer.
  double longest = 0;
};

/// Lays out the part of a hierarchy that paths between the zones can use. Each zone is given as a
/// node and the length of the walk to it. Lengths become the finest decimal ticks that cannot
/// overflow.
PreparedSweep prepare_sweep(const graph::Hierarchy& hierarchy, std::span<const graph::Arc> zones);

}  // namespace cityties
