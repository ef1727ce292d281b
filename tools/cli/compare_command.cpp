#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

#include "cli/commands.hpp"
#include "cli/study.hpp"
#include "core/refuse.hpp"
#include "report/format.hpp"
#include "report/tie_sheets.hpp"

namespace cityties::cli {
namespace {

/// Checks the scenarios, and names those that have no name after their first file.
void name_scenarios(std::vector<ScenarioArguments>& scenarios) {
  if (scenarios.empty()) {
    refuse(
        "There is nothing to compare with. Add `add_line`, `scenario_times` or `scenario_zones`.");
  }
  std::set<std::string> names;
  for (ScenarioArguments& scenario : scenarios) {
    Inputs files = scenario.inputs();
    std::erase_if(files, [](const Input* file) { return file->empty(); });
    if (files.empty()) {
      refuse(
          "The scenario '{}' changes nothing. Put its `add_line`, `scenario_times` or "
          "`scenario_zones` after its `scenario`.",
          scenario.name);
    }
    if (scenario.time_unit && scenario.times.empty()) {
      refuse("`scenario_time_unit` has no effect in a scenario without `scenario_times`. Drop it.");
    }
    if (scenario.name.empty()) {
      const Input& first = *files.front();
      scenario.name = first.layer().empty() ? first.title() : first.title() + ":" + first.layer();
    }
    if (!names.insert(scenario.name).second) {
      refuse("Two scenarios are called '{}'. Give each its own `scenario`.", scenario.name);
    }
  }
}

Json budget_summary(const report::Study& study, const report::Outcome& scenario,
                    std::size_t budget) {
  const BudgetChange& change = scenario.change.budgets[budget];
  Json summary{{"budget_min", to_minutes(study.options.budgets[budget])},
               {"base_ties", study.base.ties.budgets[budget].total},
               {"scenario_ties", scenario.ties.budgets[budget].total},
               {"change_percent", change.percent}};
  for (const DataTable::Column& column :
       report::tie_sheet(study, report::Per::whole_study, budget, &scenario).columns) {
    const std::string& name = column.name;
    if (name.starts_with("zones_")) {
      summary[name] = static_cast<std::uint64_t>(column.numbers[0]);
    } else if (name.starts_with("people_") || name.ends_with("reachable") ||
               name.ends_with("accessible")) {
      summary[name] = column.numbers[0];
    }
  }
  for (std::size_t kind = 0; kind < pair_change_kinds; ++kind) {
    summary["pairs"][report::pair_change_names[kind]] = {
        {"zone_pairs", change.pairs[kind].zone_pairs},
        {"person_pairs", change.pairs[kind].person_pairs}};
  }
  return summary;
}

Json scenario_summary(const report::Study& study, const report::Outcome& scenario) {
  const ScenarioTies& change = scenario.change;
  Json summary{{"name", scenario.name}, {"budgets", Json::array()}};
  for (std::size_t budget = 0; budget < change.budgets.size(); ++budget) {
    summary["budgets"].push_back(budget_summary(study, scenario, budget));
  }
  summary["prior_change_percent"] = change.prior_percent ? Json(*change.prior_percent) : Json();
  summary["peak"] = change.peak
                        ? Json{{"budget_min", to_minutes(study.options.curve[*change.peak])},
                               {"change_percent", change.curve_percent[*change.peak]}}
                        : Json();
  summary["slower_pairs"] = change.slower_pairs;
  return summary;
}

/// A change from no ties at all has no percentage.
std::string fine_percent(double percent) {
  return std::isfinite(percent) ? fmt::format("{:+.4f}%", percent) : "-";
}

std::string scenario_table(const report::Study& study, const report::Outcome& scenario) {
  const ScenarioTies& change = scenario.change;
  std::vector<report::Row> rows{
      {scenario.name, "base ties", "scenario ties", "change", "zones gaining", "zones losing"}};
  for (std::size_t budget = 0; budget < change.budgets.size(); ++budget) {
    const DataTable all = report::tie_sheet(study, report::Per::whole_study, budget, &scenario);
    rows.push_back({format_duration(study.options.budgets[budget]),
                    report::grouped(study.base.ties.budgets[budget].total, 1),
                    report::grouped(scenario.ties.budgets[budget].total, 1),
                    fine_percent(change.budgets[budget].percent),
                    report::grouped(all.numbers("zones_gaining_local")[0]),
                    report::grouped(all.numbers("zones_losing_local")[0])});
  }
  std::string table = aligned(rows);
  if (change.peak && change.curve_percent[*change.peak] != 0) {
    table += fmt::format("Peak: {} at {}\n", fine_percent(change.curve_percent[*change.peak]),
                         format_duration(study.options.curve[*change.peak]));
  }
  if (change.prior_percent) {
    table += fmt::format("Over the prior: {}\n", fine_percent(*change.prior_percent));
  }
  return table;
}

void finish(Run& run, const report::Study& study) {
  Json summary = study_summary(study);
  Json scenarios = Json::array();
  std::string text = study_heading(study);
  for (const report::Outcome& scenario : study.scenarios) {
    scenarios.push_back(scenario_summary(study, scenario));
    text += (&scenario == study.scenarios.data() ? "" : "\n") + scenario_table(study, scenario);
  }
  summary.update(scenarios.front());
  summary["scenarios"] = scenarios;
  const std::array<std::string, 6> by_group{"group",
                                            "scenario",
                                            "budget_min",
                                            "local_per_person_change_percent",
                                            "people_gaining_local",
                                            "people_losing_local"};
  run.finish(summary, text + group_table(study, by_group));
}

}  // namespace

void run_comparison(Run& run, const CompareArguments& arguments) {
  const Duration longest = std::max(longest_budget(arguments.options),
                                    arguments.prior ? arguments.prior->last : Duration());
  StudyArguments of_base = arguments;
  for (const ScenarioArguments& scenario : arguments.scenarios) {
    of_base.city.has_scenario_times = of_base.city.has_scenario_times || !scenario.times.empty();
    of_base.city.has_scenario_lines = of_base.city.has_scenario_lines || !scenario.lines.empty();
  }
  City city = open_city(run, of_base, longest);
  const auto shared =
      std::make_shared<report::Study>(report::Study{.zones = city.zones(),
                                                    .options = city.complete(arguments.options),
                                                    .prior = arguments.prior});
  report::Study& study = *shared;
  if (study.options.curve.empty()) {
    study.options.curve = curve_up_to(std::min<Duration>(longest, std::chrono::hours(24)), 24 * 60);
  }
  study.chosen_zones = asked_zones(arguments, study.zones);

  const Case base = city.base();
  std::vector<Case> cases;
  std::vector<std::vector<double>> opportunities;
  for (const ScenarioArguments& given : arguments.scenarios) {
    City::Scenario scenario = city.scenario(given);
    cases.push_back(std::move(scenario.changed));
    opportunities.push_back(std::move(scenario.zones.opportunities));
    study.scenarios.push_back({.name = given.name,
                               .population = scenario.zones.population,
                               .lines = scenario.added_lines,
                               .station_walks = scenario.station_walks});
  }
  city.require_options_used();
  Comparison comparison =
      compare(run.context(), base, cases,
              {.ties = study.options, .prior = arguments.prior, .places = city.places()});
  for (const std::filesystem::path& checkpoint : comparison.checkpoints) {
    run.remove_when_done(checkpoint);
  }

  study.length_step_km = comparison.length_step_km;
  study.base = {.population = study.zones.population,
                .ties = by_zone(city, std::move(comparison.base)),
                .lines = city.lines(),
                .station_walks = city.station_walks()};
  for (std::size_t i = 0; i < cases.size(); ++i) {
    study.scenarios[i].ties = by_zone(city, std::move(comparison.scenarios[i].ties));
    study.scenarios[i].change = std::move(comparison.scenarios[i]);
  }
  std::vector<double> gained = study.scenarios[0].ties.budgets[0].reachable;
  std::ranges::transform(gained, study.base.ties.budgets[0].reachable, gained.begin(),
                         std::minus{});
  choose_zone(gained, study);
  add_access(run, city, base.times, study.zones.opportunities, study, study.base);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    add_access(run, city, cases[i].times, opportunities[i], study, study.scenarios[i]);
  }
  offer_study(run, shared);
  finish(run, study);
}

void run_command(const CommonArguments& common, CompareArguments arguments) {
  // Zones and pairs need a budget, so a prior or a curve alone lends its middle.
  TieOptions& options = arguments.options;
  if (options.budgets.empty() && arguments.prior) {
    options.budgets.push_back((arguments.prior->first + arguments.prior->last) / 2);
  } else if (options.budgets.empty() && !options.curve.empty()) {
    options.budgets.push_back(options.curve[options.curve.size() / 2]);
  } else if (options.budgets.empty()) {
    refuse("No budget was given. Add `budget`, such as `budget=30min,1h`.");
  }
  name_scenarios(arguments.scenarios);
  Run run(common, "compare", arguments.inputs());
  run_comparison(run, arguments);
}

}  // namespace cityties::cli
