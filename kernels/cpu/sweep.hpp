#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "common/sweep.hpp"
#include "cpu/rows.hpp"

namespace cityties::cpu {

/// One thread's workspace for searches from up to task_rows zones at once. As a reader it gives
/// whole seconds as TimeType::ticks32.
class Sweeper : public RowReader {
 public:
  /// The paths from these zones, first walk included, as [node][task_rows].
  virtual const PathTicks* search(std::span<const SweepArc> origins) = 0;
};

/// The sweep must outlive the result.
std::unique_ptr<Sweeper> make_sweeper(const Sweep& sweep);

}  // namespace cityties::cpu
