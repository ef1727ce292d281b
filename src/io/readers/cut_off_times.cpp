// Routers stop at some longest trip, and leave the rest out or mark them. A budget past that point
// would count too few ties.

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "cityties/files.hpp"
#include "core/doubts.hpp"
#include "core/refuse.hpp"
#include "travel/single_rows.hpp"

namespace cityties {
namespace {

/// 999, 999999, 10000, 32767 and the like, or anything in the millions.
bool looks_like_marker(double value) {
  const auto is_power_of_ten = [](double number) {
    return number == std::pow(10, std::round(std::log10(number)));
  };
  const double next = std::floor(value) + 1;
  return value >= 1e6 || (value >= 999 && is_power_of_ten(next)) ||
         (value >= 1e4 && is_power_of_ten(value)) ||
         (value >= 32'767 && std::has_single_bit(static_cast<std::uint64_t>(next)));
}

/// The largest time but one, in minutes, if it is under the limit and far below the largest.
std::optional<double> next_largest_if_below(const TravelTimes& times, double limit) {
  SingleRows rows(times.source());
  const TimeScale& scale = times.source().scale();
  const double largest = scale.to_minutes(scale.largest);
  double next = 0;
  for (std::uint32_t origin = 0; origin < times.zones(); ++origin) {
    for (const double minutes : rows.minutes_from(origin)) {
      next = minutes < largest ? std::max(next, minutes) : next;
    }
    if (next >= std::min(limit, largest / 2)) {
      return std::nullopt;
    }
  }
  return next > 0 ? std::optional(next) : std::nullopt;
}

}  // namespace

void check_cut_off(const Context& context, const Input& file, const StoredTimes& stored,
                   Duration budget, bool missing_is_unreachable) {
  if (stored.pairs_missing > 0 && budget > stored.largest && !missing_is_unreachable) {
    refuse(
        "{}: {} pairs have no time and the largest time is {}, so the router may have cut off "
        "trips that are within {}. Keep budgets and curves within the largest time, or route again "
        "with a longer limit; or add `missing=unreachable` if those pairs really have no way.",
        file.string(), stored.pairs_missing, format_duration(stored.largest),
        format_duration(budget));
  }
  // A marker that is taken for a time hides a cut-off, or is itself within the budget.
  const bool is_harmless = missing_is_unreachable && budget < stored.largest;
  if (budget == Duration() || is_harmless || !looks_like_marker(stored.largest_value)) {
    return;
  }
  if (const std::optional<double> next = next_largest_if_below(stored.times, to_minutes(budget))) {
    question(context, Doubt::times,
             fmt::format("{}: the time {} is far above all others, which end at {:.8g} min, so it "
                         "may mark trips that were cut off or have no way.",
                         file.string(), stored.largest_value, *next),
             fmt::format("If they have no way, add `unreachable={}` `missing=unreachable`.",
                         stored.largest_value));
  }
}

}  // namespace cityties
