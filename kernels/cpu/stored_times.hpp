#pragma once

// Scans and converts times as users supply them. They may have any numeric type, and special
// values, called markers, where there is no way.

#include <cstdint>
#include <span>

#include "cityties/stored_times.hpp"
#include "common/rows.hpp"

namespace cityties::cpu {

struct TimeStatistics {
  std::uint64_t present = 0;
  std::uint64_t zeros = 0;
  double largest = 0;
  bool any_negative = false;
  /// Every time is a whole number of 1/steps_per_unit. This is 0 if there is no such grid.
  std::uint32_t steps_per_unit = 1;

  void merge(const TimeStatistics& other);
};

/// Adds the values to the statistics. `markers` are further values that mean there is no way.
void add_to_statistics(const Numbers& values, std::span<const double> markers,
                       TimeStatistics& statistics);

/// Sets to 1 the mark of each value that is a time, and leaves the others as they are.
void mark_times(const Numbers& values, std::span<const double> markers, std::uint8_t* marks);

/// Converts the values to `type`, writing no_way for each that is not a time.
void convert_times(const Numbers& values, std::span<const double> markers, TimeType type,
                   std::uint32_t steps_per_unit, void* converted);

}  // namespace cityties::cpu
