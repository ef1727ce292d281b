#pragma once

#include <cstdint>
#include <span>

#include "cityties/duration.hpp"
#include "common/rows.hpp"

namespace cityties {

/// What the numbers in a source's rows mean: v stands for v * unit / steps_per_unit.
struct TimeScale {
  TimeType type = TimeType::ticks16;
  Duration unit{};
  std::uint32_t steps_per_unit = 1;
  /// No time is larger.
  double largest = 0;

  /// The largest number that is within the budget.
  [[nodiscard]] double limit_for(Duration budget) const;

  [[nodiscard]] double to_minutes(double value) const;

  /// Converts numbers of this type. Those past the limit become infinity.
  void to_minutes(const void* times, double limit, std::span<double> minutes) const;
};

}  // namespace cityties
