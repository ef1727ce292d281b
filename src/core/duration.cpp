#include "cityties/duration.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "core/quantity.hpp"
#include "core/refuse.hpp"
#include "core/text.hpp"
#include "core/time_unit.hpp"

namespace cityties {

using namespace std::chrono_literals;

std::optional<Duration> find_time_unit(std::string_view word) {
  const auto is_one_of = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, word) != names.end();
  };
  if (is_one_of({"ms", "milliseconds"})) {
    return 1ms;
  }
  if (is_one_of({"s", "sec", "secs", "second", "seconds"})) {
    return 1s;
  }
  if (is_one_of({"min", "mins", "minute", "minutes"})) {
    return 1min;
  }
  if (is_one_of({"h", "hr", "hrs", "hour", "hours"})) {
    return 1h;
  }
  return std::nullopt;
}

Duration parse_time_unit(std::string_view text) {
  const auto unit = find_time_unit(lowercase(trim(text)));
  if (!unit) {
    refuse("'{}' is not a unit of time. Use s, min or h.", text);
  }
  return *unit;
}

Duration parse_duration(std::string_view text) {
  const auto quantity = parse_quantity(text);
  const auto unit = quantity ? find_time_unit(quantity->unit) : std::nullopt;
  if (!quantity || !unit) {
    refuse("'{}' is not a duration. Give a number with its unit, such as 90s, 30min or 2.5h.",
           text);
  }
  const double microseconds = quantity->amount * static_cast<double>(unit->count());
  if (microseconds > static_cast<double>(max_duration.count())) {
    refuse("'{}' is past the limit of {} hours. Give a shorter duration.", text, max_duration / 1h);
  }
  return Duration(std::llround(microseconds));
}

std::vector<Duration> parse_duration_range(std::string_view text) {
  const auto parts = split(text, ':');
  if (parts.size() != 3) {
    refuse("'{}' is not a range. Give first:last:step, such as 5min:6h:1min.", text);
  }
  const Duration first = parse_duration(parts[0]);
  const Duration last = parse_duration(parts[1]);
  const Duration step = parse_duration(parts[2]);
  if (last < first || step == Duration::zero()) {
    refuse("The range '{}' does not rise. Put the shorter time first and use a step above 0.",
           text);
  }
  const auto points = static_cast<std::size_t>((last - first) / step) + 1;
  if (points > max_range_points) {
    refuse("The range '{}' has {} points, past the limit of {}. Use a longer step.", text, points,
           max_range_points);
  }
  std::vector<Duration> range;
  for (Duration point = first; point <= last; point += step) {
    range.push_back(point);
  }
  return range;
}

double to_minutes(Duration duration) {
  return std::chrono::duration<double, std::ratio<60>>(duration).count();
}

std::string format_duration(Duration duration) {
  return fmt::format("{:.8g} min", to_minutes(duration));
}

}  // namespace cityties
