#pragma once

#include <cstdint>
#include <span>

#include "cityties/duration.hpp"
#include "common/rows.hpp"

namespace cityties {

/// Says what the numbers in a source's rows mean: v stands for the time v * unit / steps_per_unit.
struct TimeScale {
  TimeType type = TimeType::ticks16;
  Duration unit{};
  std::uint32_t steps_per_unit = 1;
  /// No number in the rows is larger than this, except those that mean there is no way.
  double largest = 0;

  /// Converts a budget to the rows' unit. A time is within the budget if it is at most the result.
  [[nodiscard]] double limit_for(Duration budget) const;

  [[nodiscard]] double to_minutes(double value) const;

  /// Converts an array of this type to minutes. Numbers past the limit become infinity.
  void to_minutes(const void* times, double limit, std::span<double> minutes) const;
};

}  // namespace cityties
