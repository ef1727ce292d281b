#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace cityties {

/// A time in whole microseconds, so that 2.43h, 145.8min and 8748s are one and the same budget. The
/// literals of std::chrono, such as `30min` and `2h`, convert to it.
using Duration = std::chrono::microseconds;

inline constexpr Duration max_duration = std::chrono::hours(1'000'000);
inline constexpr std::size_t max_range_points = 100'000;

/// Reads a number and its unit: "90s", "30min", "2.43h".
Duration parse_duration(std::string_view text);

/// Reads a unit alone: "s", "seconds", "min", "minutes", "h", "hours".
Duration parse_time_unit(std::string_view text);

/// Reads "first:last:step", such as "5min:6h:1min". `last` is included if a step lands on it.
std::vector<Duration> parse_duration_range(std::string_view text);

double to_minutes(Duration duration);

/// Formats a duration for people to read, such as "30 min" or "145.8 min".
std::string format_duration(Duration duration);

}  // namespace cityties
