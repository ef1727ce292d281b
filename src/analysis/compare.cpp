#include <algorithm>
#include <set>
#include <utility>

#include "analysis/study_steps.hpp"
#include "cityties/analysis/ties.hpp"
#include "core/refuse.hpp"
#include "core/vectors.hpp"

namespace cityties::analysis {
namespace {

/// The first file or column that the scenario changes, or else its wait. Empty if it changes
/// nothing.
std::string first_change(const ScenarioRequest& scenario) {
  std::vector<Input> files = scenario.added_lines;
  files.insert(files.end(), scenario.lines.begin(), scenario.lines.end());
  files.insert(files.end(), {scenario.times, scenario.zones, scenario.stations});
  for (const Input& file : files) {
    if (!file.empty()) {
      return file.layer().empty() ? file.title() : file.title() + ":" + file.layer();
    }
  }
  if (!scenario.time_column.empty() || !scenario.population_column.empty()) {
    return scenario.time_column.empty() ? scenario.population_column : scenario.time_column;
  }
  return scenario.wait ? "wait " + format_duration(*scenario.wait) : "";
}

void name_scenarios(std::vector<ScenarioRequest>& scenarios) {
  if (scenarios.empty()) {
    refuse(
        "There is nothing to compare with. Add `add_line`, `scenario_times` or `scenario_zones`.");
  }
  std::set<std::string> names;
  for (ScenarioRequest& scenario : scenarios) {
    const std::string change = first_change(scenario);
    if (change.empty()) {
      refuse(
          "The scenario '{}' changes nothing. Give it an option of its own, such as "
          "`add_line`, `wait` or `scenario_times`, after its name.",
          scenario.name);
    }
    if (scenario.time_unit && scenario.times.empty() && scenario.time_column.empty()) {
      refuse("`scenario_time_unit` has no effect in a scenario without `scenario_times`. Drop it.");
    }
    if (scenario.name.empty()) {
      scenario.name = change;
    }
    if (!names.insert(scenario.name).second) {
      refuse("Two scenarios are called '{}'. Give each its own `scenario`.", scenario.name);
    }
  }
}

/// Results by zone and by pair need a budget. If none was given, this takes the middle of the
/// prior, or else of the curve.
void choose_budget(CompareRequest& request) {
  if (!request.budgets.empty()) {
    return;
  }
  if (request.prior) {
    request.budgets = {(request.prior->first + request.prior->last) / 2};
  } else if (!request.curve.empty()) {
    request.budgets = {request.curve[request.curve.size() / 2]};
  } else {
    refuse("No budget was given. Add `budget`, such as `budget=30min,1h`.");
  }
}

/// Stations and a unit only say how to read lines. So where the base was given none, those of the
/// first scenario that has them serve for all.
void share_line_options(std::vector<ScenarioRequest>& scenarios, LineFileOptions& base) {
  for (ScenarioRequest& scenario : scenarios) {
    if (base.stations.empty()) {
      base.stations = std::exchange(scenario.stations, {});
    }
    if (!base.unit) {
      base.unit = std::exchange(scenario.line_time_unit, {});
    }
  }
}

std::vector<double> gain_in_reach(const Outcome& base, const Outcome& scenario) {
  std::vector<double> gained = scenario.ties.budgets[0].reachable;
  std::ranges::transform(gained, base.ties.budgets[0].reachable, gained.begin(), std::minus{});
  return gained;
}

}  // namespace

Study compare(const Context& context, const City& city, CompareRequest request) {
  choose_budget(request);
  name_scenarios(request.scenarios);
  const std::optional<City> with_more = with_columns(context, city, request.options);
  const City& studied = with_more ? *with_more : city;
  const Duration longest = std::max(longest_of(request.budgets, request.curve),
                                    request.prior ? request.prior->last : Duration());
  const CityState base = studied.base(context, longest);
  Study study = start_study(studied, request.options, request.budgets, request.curve);
  study.prior = request.prior;
  if (request.curve.empty()) {
    study.options.curve = curve_up_to(std::min<Duration>(longest, std::chrono::hours(24)), 24 * 60);
  }

  const std::vector<CityState> scenarios = studied.scenarios(context, request.scenarios, longest);
  Comparison comparison = cityties::compare(
      context, base.counted, collect<Case>(scenarios, &CityState::counted),
      {.ties = study.options, .prior = request.prior, .places = studied.places()});
  study.checkpoints = comparison.checkpoints;
  study.length_step_km = comparison.length_step_km;
  study.base = outcome_of(studied, "", base, std::move(comparison.base));
  for (std::size_t i = 0; i < scenarios.size(); ++i) {
    ScenarioTies& change = comparison.scenarios[i];
    study.scenarios.push_back(outcome_of(studied, request.scenarios[i].name, scenarios[i],
                                         std::exchange(change.ties, {})));
    study.scenarios.back().change = std::move(change);
  }

  choose_zone(gain_in_reach(study.base, study.scenarios[0]), study);
  add_access(context, studied, base, study, request.options, study.base);
  for (std::size_t i = 0; i < scenarios.size(); ++i) {
    add_access(context, studied, scenarios[i], study, request.options, study.scenarios[i]);
  }
  return study;
}

Study compare(const Context& context, CityRequest city, CompareRequest request) {
  // Faults in the request are told before the time is spent on reading the city.
  choose_budget(request);
  name_scenarios(request.scenarios);
  move_columns(request.options, city);
  share_line_options(request.scenarios, city.line_options);
  CityUse use{.may_gain_lines = false};
  for (const ScenarioRequest& scenario : request.scenarios) {
    use.may_gain_lines |= !scenario.added_lines.empty() || !scenario.lines.empty();
    use.may_gain_times |= !scenario.times.empty();
  }
  return compare(context, City(context, std::move(city), use), std::move(request));
}

}  // namespace cityties::analysis
