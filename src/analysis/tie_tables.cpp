#include <fmt/format.h>

#include <cmath>

#include "analysis/tie_rows.hpp"
#include "cityties/analysis/study.hpp"

namespace cityties::analysis {
namespace {

void add_own_results(const TieRows& rows, const Outcome& outcome, std::size_t budget,
                     DataTable& table) {
  const BudgetTies& ties = outcome.ties.budgets[budget];
  const Values people = rows.sum(outcome.population);
  table.add("population", people);
  table.add("reachable", rows.mean(ties.reachable, outcome.population));
  const std::array<Values, 3> measures = measures_of(ties);
  for (std::size_t i = 0; i < measures.size(); ++i) {
    table.add(impact_measures[i].name, rows.sum(measures[i]));
  }
  for (const ImpactMeasure& measure : impact_measures) {
    const std::string name = measure.name;
    table.add(name + "_per_person", ratio(table.numbers(name), people));
  }
  if (!outcome.accessible.empty()) {
    table.add("accessible", rows.mean(outcome.accessible[budget], outcome.population));
  }
}

void add_winners(const std::vector<Impact>& impacts, DataTable& table) {
  for (const ImpactMeasure& measure : impact_measures) {
    for (const auto& [word, side] : {std::pair("gaining", &WinnersAndLosers::gaining),
                                     {"losing", &WinnersAndLosers::losing}}) {
      const auto counts =
          collect<Headcount>(collect<WinnersAndLosers>(impacts, measure.winners), side);
      table.add(fmt::format("zones_{}_{}", word, measure.name), collect(counts, &Headcount::zones));
      table.add(fmt::format("people_{}_{}", word, measure.name),
                collect(counts, &Headcount::people));
    }
  }
}

void add_changes(const TieRows& rows, const Outcome& base, const Outcome& scenario,
                 std::size_t budget, DataTable& table) {
  DataTable before;
  DataTable after;
  add_own_results(rows, base, budget, before);
  add_own_results(rows, scenario, budget, after);
  for (const std::string name :
       {"population", "reachable", "accessible", "outgoing", "incoming", "local"}) {
    if (before.find(name) == nullptr) {
      continue;
    }
    table.add("base_" + name, before.numbers(name));
    table.add("scenario_" + name, after.numbers(name));
    if (const std::string each = name + "_per_person"; before.find(each) != nullptr) {
      table.add(name + "_change", combine(after.numbers(name), before.numbers(name), std::minus{}));
      table.add(each + "_change_percent",
                combine(before.numbers(each), after.numbers(each), percent_change));
    }
  }
}

/// Calls visit(budget, scenario) for the base alone, or else for each scenario.
template <class Visit>
void for_each_result(const Study& study, const Visit& visit) {
  for (std::size_t index = 0; index < std::max<std::size_t>(1, study.scenarios.size()); ++index) {
    for (std::size_t budget = 0; budget < study.options.budgets.size(); ++budget) {
      visit(budget, study.scenarios.empty() ? nullptr : &study.scenarios[index]);
    }
  }
}

Values minutes_of(const std::vector<Duration>& budgets) {
  Values minutes(budgets.size());
  std::ranges::transform(budgets, minutes.begin(), to_minutes);
  return minutes;
}

DataTable curve_table(const Study& study) {
  DataTable all;
  const Values curve = minutes_of(study.options.curve);
  for (const Outcome& scenario : study.scenarios) {
    DataTable table;
    table.add("scenario", std::vector(curve.size(), scenario.name));
    table.add("budget_min", curve);
    table.add("base_ties", study.base.ties.curve());
    table.add("scenario_ties", scenario.ties.curve());
    table.add("change_percent", scenario.change.curve_percent);
    all.append(std::move(table));
  }
  const Values points = study.curve_was_asked ? curve : minutes_of(study.options.budgets);
  const Labels& cities = study.zones.cities;
  const std::vector<std::string>& names = cities.names;
  const std::vector<IdSource> city_sources(
      names.empty() ? 0 : 1, {study.zones.file.string(), cities.column, cities.is_text});
  for (std::size_t index = 0; study.scenarios.empty() && index < study.base.ties.cities.size();
       ++index) {
    const CityTies& city = study.base.ties.cities[index];
    DataTable table;
    table.add_ids("city",
                  std::vector(points.size(), names.empty() ? study.base.name : names[index]),
                  city_sources);
    table.add("population", Values(points.size(), city.population));
    table.add("budget_min", points);
    table.add("total_ties", study.curve_was_asked ? city.curve : city.totals);
    all.append(std::move(table));
  }
  return all;
}

/// The pairs of people that change, by length.
DataTable pair_table(const Study& study) {
  const std::size_t bins = study.length_step_km > 0 ? length_bins : 1;
  Values starts(bins);
  for (std::size_t bin = 0; bin < bins; ++bin) {
    starts[bin] = study.length_step_km > 0 ? study.length_step_km * static_cast<double>(bin) : NAN;
  }
  DataTable all;
  for_each_result(study, [&](std::size_t budget, const Outcome* scenario) {
    DataTable table;
    table.add("scenario", std::vector(bins, scenario->name));
    table.add("budget_min", Values(bins, to_minutes(study.options.budgets[budget])));
    table.add("from_km", starts);
    table.add("to_km", combine(starts, Values(bins, study.length_step_km), std::plus{}));
    for (std::size_t kind = 0; kind < pair_change_kinds; ++kind) {
      const auto& by_length = scenario->change.budgets[budget].pairs[kind].person_pairs_by_length;
      table.add(pair_change_names[kind], Values(by_length.begin(), by_length.begin() + bins));
    }
    all.append(std::move(table));
  });
  return all;
}

/// Each station's zones and the walks from them, in the base or else in every scenario.
DataTable station_table(const Study& study) {
  const std::span<const Outcome> outcomes =
      study.scenarios.empty() ? std::span(&study.base, 1) : study.scenarios;
  const auto station_sources = collect<IdSource>(
      outcomes, [](const Outcome& outcome) { return outcome.lines.station_id_source; });
  DataTable all;
  for (const Outcome& outcome : outcomes) {
    const std::vector<StationWalk>& walks = outcome.station_walks;
    const RailLines& lines = outcome.lines;
    DataTable table;
    table.add_ids("station",
                  pick(lines.station_ids, collect<std::uint32_t>(walks, &StationWalk::station)),
                  station_sources);
    table.add_ids("zone", pick(study.zones.ids, collect<std::uint32_t>(walks, &StationWalk::zone)),
                  {study.zones.id_source});
    table.add("walk_m", collect(walks, &StationWalk::metres));
    table.add("walk_min",
              collect(walks, [](const StationWalk& walk) { return walk.seconds / 60; }));
    if (!study.scenarios.empty()) {
      table.add("scenario", std::vector(walks.size(), outcome.name));
    }
    all.append(std::move(table));
  }
  return all;
}

}  // namespace

DataTable tie_table(const Study& study, Per per, std::size_t budget, const Outcome* scenario) {
  const TieRows rows(study, per);
  DataTable table = rows.start_table();
  if (scenario != nullptr) {
    table.add("scenario", std::vector(table.rows(), scenario->name));
  }
  table.add("budget_min", Values(table.rows(), to_minutes(study.options.budgets[budget])));
  if (scenario != nullptr) {
    add_changes(rows, study.base, *scenario, budget, table);
  } else {
    add_own_results(rows, study.base, budget, table);
  }
  if (scenario != nullptr && per != Per::zone) {
    add_winners(impacts(study, per, budget, *scenario), table);
  }
  rows.add_labels(table);
  return table;
}

DataTable all_tie_tables(const Study& study, Per per) {
  DataTable all;
  for_each_result(study, [&](std::size_t budget, const Outcome* scenario) {
    all.append(tie_table(study, per, budget, scenario));
  });
  return all;
}

DataTable map_table(const Study& study) {
  const TieRows rows(study, Per::zone);
  DataTable wide = rows.start_table();
  wide.add("population", rows.sum(study.base.population));
  rows.add_labels(wide);
  for_each_result(study, [&](std::size_t budget, const Outcome* scenario) {
    const std::string prefix = study.scenarios.size() > 1 ? scenario->name + "_" : "";
    for (DataTable::Column& column : tie_table(study, Per::zone, budget, scenario).columns) {
      const std::string& name = column.name;
      const std::string wide_name =
          fmt::format("{}{}_{}min", prefix, name, to_minutes(study.options.budgets[budget]));
      const bool is_mapped = name.find("_per_person") != std::string::npos ||
                             name.ends_with("reachable") || name.ends_with("accessible");
      if (is_mapped && wide.find(wide_name) == nullptr) {
        wide.add(wide_name, std::move(column.numbers));
      }
    }
  });
  return wide;
}

Tables tables(const Study& study) {
  Tables all{{"curve", [&] { return curve_table(study); }}};
  const auto has_links = [](const Outcome& outcome) { return !outcome.lines.links.empty(); };
  if (has_links(study.base) || std::ranges::any_of(study.scenarios, has_links)) {
    all["stations"] = [&] { return station_table(study); };
  }
  if (study.options.budgets.empty()) {
    return all;
  }
  all["zones"] = [&] { return all_tie_tables(study, Per::zone); };
  if (!study.zones.groups.names.empty()) {
    all["groups"] = [&] { return all_tie_tables(study, Per::group); };
  }
  if (!study.scenarios.empty()) {
    all["pairs"] = [&] { return pair_table(study); };
  }
  return all;
}

}  // namespace cityties::analysis
