#include <fmt/format.h>

#include <array>
#include <cmath>

#include "report/format.hpp"
#include "report/reports.hpp"
#include "report/sections.hpp"
#include "report/summaries/parts.hpp"

namespace cityties::report {
namespace {

/// The keys that `ties` and `compare` both have.
Json study_summary(const Study& study) {
  const Ties& ties = study.base.ties;
  Json summary{{"device", name_of(ties.device)},
               {"ranking", ties.ranking == Ranking::counting ? "counting" : "sorting"},
               {"zones", study.zones_with_results().size()},
               {"population", ties.population}};
  if (!study.zones.cities.names.empty()) {
    summary["skipped_rows"] = study.zones.file_ids.size() - study.zones.ids.size();
  }
  if (!study.zones.groups.names.empty()) {
    summary["groups"] = rows_json(all_tie_tables(study, Per::group));
  }
  return summary;
}

/// "941,160 people in 898 zones, counted on the CPU"
std::string study_heading(const Study& study) {
  return fmt::format("{}, counted on the {}\n\n", describe_zones(study),
                     study.base.ties.device == Device::gpu ? "GPU" : "CPU");
}

/// The results by group as a table for the terminal; empty without groups.
std::string group_table(const Study& study, std::span<const std::string> columns) {
  if (study.zones.groups.names.empty() || study.options.budgets.empty()) {
    return {};
  }
  const DataTable table = all_tie_tables(study, Per::group);
  std::vector<Row> rows(table.rows() + 1);
  for (const std::string& name : columns) {
    const DataTable::Column& column = *table.find(name);
    rows[0].push_back(name == "group" ? study.zones.groups.column : name);
    for (std::size_t row = 0; row < table.rows(); ++row) {
      rows[row + 1].push_back(column.texts.empty() ? in_words(column.numbers[row])
                                                   : column.texts[row]);
    }
  }
  return '\n' + aligned(rows);
}

DataTable totals_at(const std::vector<Duration>& budgets, const std::vector<double>& totals,
                    double population) {
  std::vector<double> minutes;
  std::vector<double> per_person;
  for (std::size_t i = 0; i < budgets.size(); ++i) {
    minutes.push_back(to_minutes(budgets[i]));
    per_person.push_back(totals[i] / population);
  }
  DataTable table;
  table.add("budget_min", minutes);
  table.add("total_ties", totals);
  table.add("ties_per_person", per_person);
  return table;
}

void summarise_ties(const Study& study, Contents& contents) {
  const Ties& ties = study.base.ties;
  std::vector<double> totals;
  std::ranges::transform(ties.budgets, std::back_inserter(totals), &BudgetTies::total);
  const DataTable budgets = totals_at(study.options.budgets, totals, ties.population);
  const DataTable curve = study.curve_was_asked
                              ? totals_at(study.options.curve, ties.curve(), ties.population)
                              : DataTable{};

  Json summary = study_summary(study);
  summary["budgets"] = rows_json(budgets);
  summary["curve"] = rows_json(curve);
  for (std::size_t city = 0; city < study.zones.cities.names.size(); ++city) {
    summary["cities"].push_back({{"name", study.zones.cities.names[city]},
                                 {"population", ties.cities[city].population},
                                 {"total_ties", ties.cities[city].totals}});
  }
  const DataTable& shown = totals.empty() ? curve : budgets;
  std::vector<Row> rows{{"budget", "total ties", "per person"}};
  for (std::size_t row = 0; row < shown.rows(); ++row) {
    rows.push_back({fmt::format("{:.8g} min", shown.numbers("budget_min")[row]),
                    grouped(shown.numbers("total_ties")[row], 2),
                    grouped(shown.numbers("ties_per_person")[row], 4)});
  }
  const std::array<std::string, 6> by_group{
      "group",     "budget_min",          "population",
      "reachable", "outgoing_per_person", "incoming_per_person"};
  contents.summary = summary;
  contents.text = study_heading(study) + aligned(rows) + group_table(study, by_group);
}

Json budget_summary(const Study& study, const Outcome& scenario, std::size_t budget) {
  const BudgetChange& change = scenario.change.budgets[budget];
  Json summary{{"budget_min", to_minutes(study.options.budgets[budget])},
               {"base_ties", study.base.ties.budgets[budget].total},
               {"scenario_ties", scenario.ties.budgets[budget].total},
               {"change_percent", change.percent}};
  const analysis::Impact impact = whole_impact(study, budget, scenario);
  summary["base_reachable"] = impact.reachable.base;
  summary["scenario_reachable"] = impact.reachable.scenario;
  if (impact.accessible) {
    summary["base_accessible"] = impact.accessible->base;
    summary["scenario_accessible"] = impact.accessible->scenario;
  }
  for (const auto& [measure, winners] : analysis::impact_measures) {
    const auto [gaining, losing] = impact.*winners;
    for (const auto& [word, count] : {std::pair("gaining", gaining), {"losing", losing}}) {
      summary[fmt::format("zones_{}_{}", word, measure)] = count.zones;
      summary[fmt::format("people_{}_{}", word, measure)] = count.people;
    }
  }
  for (std::size_t kind = 0; kind < pair_change_kinds; ++kind) {
    summary["pairs"][analysis::pair_change_names[kind]] = {
        {"zone_pairs", change.pairs[kind].zone_pairs},
        {"person_pairs", change.pairs[kind].person_pairs}};
  }
  return summary;
}

Json scenario_summary(const Study& study, const Outcome& scenario) {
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

std::string scenario_table(const Study& study, const Outcome& scenario) {
  const ScenarioTies& change = scenario.change;
  std::vector<Row> rows{
      {scenario.name, "base ties", "scenario ties", "change", "zones gaining", "zones losing"}};
  for (std::size_t budget = 0; budget < change.budgets.size(); ++budget) {
    const analysis::WinnersAndLosers local = whole_impact(study, budget, scenario).local;
    rows.push_back({format_duration(study.options.budgets[budget]),
                    grouped(study.base.ties.budgets[budget].total, 1),
                    grouped(scenario.ties.budgets[budget].total, 1),
                    fine_percent(change.budgets[budget].percent),
                    grouped(static_cast<double>(local.gaining.zones)),
                    grouped(static_cast<double>(local.losing.zones))});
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

void summarise_comparison(const Study& study, Contents& contents) {
  Json summary = study_summary(study);
  Json scenarios = Json::array();
  std::string text = study_heading(study);
  for (const Outcome& scenario : study.scenarios) {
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
  contents.summary = summary;
  contents.text = text + group_table(study, by_group);
}

}  // namespace

Report::Report(analysis::Study study) {
  const auto contents =
      std::make_shared<Contents>(study.scenarios.empty() ? "ties" : "compare", FolderFiles());
  const Study& kept = contents->keep(std::move(study));
  contents->files = study_files(/*has_stations=*/contents->tables.contains("stations"));
  contents->study = &kept;
  if (kept.scenarios.empty()) {
    summarise_ties(kept, *contents);
    contents->page = [&kept](const Context&) { return ties_report(kept); };
  } else {
    summarise_comparison(kept, *contents);
    contents->page = [&kept](const Context&) { return comparison_report(kept); };
  }
  contents_ = contents;
}

}  // namespace cityties::report
