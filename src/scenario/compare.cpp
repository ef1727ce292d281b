#include "cityties/compare.hpp"

#include <cmath>
#include <limits>

#include "core/refuse.hpp"
#include "scenario/pair_changes.hpp"

namespace cityties {
namespace {

std::vector<Duration> whole_minutes(const BudgetPrior& prior) {
  using std::chrono::minutes;
  const minutes first = std::chrono::ceil<minutes>(prior.first);
  const minutes last = std::chrono::floor<minutes>(prior.last);
  if (last < first || static_cast<std::size_t>((last - first).count()) >= max_range_points) {
    refuse("The prior from {} to {} must hold between 1 and {} whole minutes.",
           format_duration(prior.first), format_duration(prior.last), max_range_points);
  }
  std::vector<Duration> points;
  for (minutes point = first; point <= last; ++point) {
    points.emplace_back(point);
  }
  return points;
}

/// Drops the points that were added to the curves only to average over the prior.
void trim_curves(Ties& ties, std::size_t points) {
  for (CityTies& city : ties.cities) {
    city.curve.resize(points);
  }
}

void compare_totals(const Ties& base, std::size_t curve_points, ScenarioTies& scenario) {
  for (std::size_t i = 0; i < base.budgets.size(); ++i) {
    scenario.budgets.push_back(
        {.percent = percent_change(base.budgets[i].total, scenario.ties.budgets[i].total)});
  }
  const std::vector<double> before = base.curve();
  const std::vector<double> after = scenario.ties.curve();
  for (std::size_t point = 0; point < before.size(); ++point) {
    const double percent = percent_change(before[point], after[point]);
    if (point >= curve_points) {
      const auto prior_points = static_cast<double>(before.size() - curve_points);
      scenario.prior_percent = scenario.prior_percent.value_or(0) + percent / prior_points;
      continue;
    }
    scenario.curve_percent.push_back(percent);
    if (std::abs(percent) >
        (scenario.peak ? std::abs(scenario.curve_percent[*scenario.peak]) : -1)) {
      scenario.peak = point;
    }
  }
}

}  // namespace

double percent_change(double before, double after) {
  return before > 0 ? 100 * (after - before) / before : std::numeric_limits<double>::quiet_NaN();
}

Comparison compare(const Context& context, const Case& base, std::span<const Case> scenarios,
                   const CompareOptions& options) {
  const std::size_t zones = base.times.zones();
  for (const Case& scenario : scenarios) {
    if (scenario.times.zones() != zones) {
      refuse(
          "A scenario has {} zones and the base {}. Give both the same, with a population of 0 "
          "where a zone is empty.",
          scenario.times.zones(), zones);
    }
  }
  if (!options.places.empty() && options.places.size() != zones) {
    refuse("There are {} places for {} zones. Give one per zone.", options.places.size(), zones);
  }
  TieOptions counted = options.ties;
  if (options.prior) {
    const std::vector<Duration> prior = whole_minutes(*options.prior);
    counted.curve.insert(counted.curve.end(), prior.begin(), prior.end());
  }

  Comparison comparison{.base = count_ties(context, base.times, base.population, counted),
                        .length_step_km = choose_length_step_km(options.places)};
  comparison.checkpoints.push_back(comparison.base.checkpoint);
  for (const Case& scenario : scenarios) {
    ScenarioTies& result = comparison.scenarios.emplace_back(
        count_ties(context, scenario.times, scenario.population, counted));
    compare_totals(comparison.base, options.ties.curve.size(), result);
    trim_curves(result.ties, options.ties.curve.size());
    comparison.checkpoints.push_back(result.ties.checkpoint);
    if (!counted.budgets.empty()) {
      comparison.checkpoints.push_back(
          count_pair_changes(context, base, scenario, options, comparison.length_step_km, result));
    }
  }
  trim_curves(comparison.base, options.ties.curve.size());
  std::erase(comparison.checkpoints, std::filesystem::path());
  return comparison;
}

}  // namespace cityties
