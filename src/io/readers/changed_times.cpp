// Checking a scenario's times against the base's.

#include <algorithm>
#include <cmath>
#include <optional>

#include "cityties/files.hpp"
#include "core/doubts.hpp"
#include "core/parallel.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/formats/names.hpp"
#include "io/readers/matrix_checks.hpp"
#include "statistics/averages.hpp"
#include "travel/single_rows.hpp"

namespace cityties {
namespace {

/// No plan makes most trips twenty times as long or as short, but seconds taken for minutes do.
void check_same_unit(const Context& context, const TravelTimes& base, const Input& file,
                     const TravelTimes& changed) {
  SingleRows before(base.source());
  SingleRows after(changed.source());
  std::vector<double> ratios;
  for (const std::uint32_t origin : io::spread_sample(indices_below(base.zones()), 8)) {
    const std::span<const double> was = before.minutes_from(origin);
    const std::span<const double> is = after.minutes_from(origin);
    for (std::size_t zone = 0; zone < was.size(); ++zone) {
      if (const double ratio = is[zone] / was[zone]; ratio > 0 && std::isfinite(ratio)) {
        ratios.push_back(ratio);
      }
    }
  }
  if (const double typical = ratios.empty() ? 1 : median_of(ratios);
      typical > 20 || typical < 0.05) {
    question(context, Doubt::times,
             fmt::format("{} has times that are about {:.2g} times the base's, so it seems to be "
                         "in another unit.",
                         file.string(), typical),
             "Give its own with `scenario_time_unit`.");
  }
}

}  // namespace

void check_changed_times(const Context& context, const TravelTimes& base, const Input& file,
                         const StoredTimes& changed, const Zones& zones,
                         const TimesFileOptions& options) {
  check_same_unit(context, base, file, changed.times);
  if (changed.pairs_missing == 0) {
    return;
  }
  const Duration budget =
      options.longest_budget > Duration() ? options.longest_budget : max_duration;
  const auto count = static_cast<std::uint32_t>(base.zones());
  const auto matters = [&](std::size_t origin, std::size_t destination) {
    const std::vector<double>& people = zones.population;
    const std::vector<std::uint32_t>& cities = zones.cities.of;
    return (people.empty() || (people[origin] > 0 && people[destination] > 0)) &&
           (cities.empty() || cities[origin] == cities[destination]);
  };
  const int threads = thread_count(context);
  std::vector<std::optional<SingleRows>> base_rows(threads);
  std::vector<std::optional<SingleRows>> changed_rows(threads);
  // [origin]: how many pairs it has lost, and the destination of one.
  std::vector<std::size_t> lost(count);
  std::vector<std::uint32_t> example(count);
  const auto compare_rows = [&](std::uint32_t begin, std::uint32_t end, std::size_t thread) {
    SingleRows& before =
        base_rows[thread] ? *base_rows[thread] : base_rows[thread].emplace(base.source());
    SingleRows& after = changed_rows[thread] ? *changed_rows[thread]
                                             : changed_rows[thread].emplace(changed.times.source());
    for (std::uint32_t origin = begin; origin < end; ++origin) {
      const std::span<const std::uint8_t> had = before.in_reach_from(origin, budget);
      const std::span<const std::uint8_t> has = after.in_reach_from(origin);
      for (std::uint32_t destination = 0; destination < count; ++destination) {
        if (had[destination] > has[destination] && matters(origin, destination)) {
          ++lost[origin];
          example[origin] = destination;
        }
      }
    }
  };
  parallel_chunks(threads, count, cpu::task_rows, compare_rows);
  const std::size_t origin = std::ranges::max_element(lost) - lost.begin();
  if (lost[origin] > 0) {
    io::question_missing(context, options,
                         fmt::format("{} lacks {} pairs that the base has within the budget, such "
                                     "as '{}' to '{}', and they would count as lost.",
                                     file.string(), std::reduce(lost.begin(), lost.end()),
                                     zones.ids[origin], zones.ids[example[origin]]),
                         "Give every pair, changed or not, routed as far as the base's.");
  }
}

}  // namespace cityties
