#include "analysis/study_steps.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "cityties/access.hpp"
#include "io/formats/id_index.hpp"

namespace cityties::analysis {
namespace {

/// With residents, a zone's first resident stands for it.
std::vector<double> minutes_between_zones(const City& city, const TravelTimes& times,
                                          std::uint32_t zone) {
  const std::optional<Residents>& residents = city.residents();
  if (!residents) {
    return minutes_from(times, zone);
  }
  std::vector<double> by_zone(residents->zone_count, std::numeric_limits<double>::infinity());
  const auto first = std::ranges::find(residents->zones, zone);
  if (first != residents->zones.end()) {
    const std::vector<double> minutes = minutes_from(times, first - residents->zones.begin());
    for (std::size_t resident = minutes.size(); resident-- > 0;) {
      by_zone[residents->zones[resident]] = minutes[resident];
    }
  }
  return by_zone;
}

}  // namespace

Duration longest_of(std::span<const Duration> budgets, std::span<const Duration> curve) {
  const auto longest = [](std::span<const Duration> durations) {
    return durations.empty() ? Duration() : std::ranges::max(durations);
  };
  return std::max(longest(budgets), longest(curve));
}

std::vector<Duration> curve_up_to(Duration longest, int most_points) {
  using std::chrono::minutes;
  const Duration step = std::max(std::chrono::ceil<minutes>(longest / most_points), minutes(1));
  std::vector<Duration> curve;
  for (Duration point = step; point < longest; point += step) {
    curve.push_back(point);
  }
  curve.push_back(longest);
  return curve;
}

void move_columns(StudyOptions& options, CityRequest& city) {
  ZoneFileOptions& zones = city.zone_options;
  if (!options.by.empty()) {
    zones.group_column = std::exchange(options.by, {});
  }
  if (!options.opportunities.empty()) {
    zones.opportunities_column = std::exchange(options.opportunities, {});
    zones.blank_opportunities_are_zero = options.blank_opportunities_are_zero;
  }
}

std::optional<City> with_columns(const Context& context, const City& city,
                                 const StudyOptions& options) {
  if (options.by.empty() && options.opportunities.empty()) {
    return std::nullopt;
  }
  return city.with_columns(context, options.by, options.opportunities,
                           options.blank_opportunities_are_zero);
}

Study start_study(const City& city, const StudyOptions& options, std::vector<Duration> budgets,
                  std::vector<Duration> curve) {
  Study study{
      .zones = city.zones(),
      .options = city.complete(
          {.budgets = std::move(budgets), .curve = std::move(curve), .ranking = options.ranking})};
  study.curve_was_asked = !study.options.curve.empty();
  if (!options.reach_from.empty()) {
    const io::IdIndex index(study.zones.ids, "the zones of " + study.zones.file.string());
    study.chosen_zones = index.find_all(options.reach_from, "`reach_from`", "Give one of them.");
  }
  return study;
}

Outcome outcome_of(const City& city, std::string name, const CityState& state, Ties ties) {
  const std::optional<Residents>& residents = city.residents();
  return {.name = std::move(name),
          .population = state.population,
          .ties = residents ? sum_to_zones(std::move(ties), *residents) : std::move(ties),
          .lines = state.lines,
          .station_walks = state.station_walks};
}

void choose_zone(std::span<const double> values, Study& study) {
  if (study.chosen_zones.empty()) {
    study.chosen_zones.push_back(
        std::ranges::max(study.zones_with_results(), {}, [&](std::uint32_t zone) {
          return study.base.population[zone] > 0 ? std::abs(values[zone]) : -1;
        }));
  }
}

void add_access(const Context& context, const City& city, const CityState& state,
                const Study& study, const StudyOptions& options, Outcome& outcome) {
  const TravelTimes& times = state.counted.times;
  if (!state.opportunities.empty() && !study.options.budgets.empty()) {
    outcome.accessible = count_accessible(context, times, state.opportunities, study.options);
  }
  if (options.illustrated && !study.zones.places.empty()) {
    for (const std::uint32_t zone : study.chosen_zones) {
      outcome.minutes_from.push_back(minutes_between_zones(city, times, zone));
    }
  }
}

}  // namespace cityties::analysis
