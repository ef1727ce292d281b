#include "report/tie_sheets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "core/vectors.hpp"

namespace cityties::report {
namespace {

using Values = std::vector<double>;

template <class Function>
Values combine(const Values& first, const Values& second, const Function& function) {
  Values result(first.size());
  std::ranges::transform(first, second, result.begin(), function);
  return result;
}

Values ratio(const Values& first, const Values& second) {
  return combine(first, second, std::divides{});
}

/// Turns a value per zone into one per row of a sheet.
class Rows {
 public:
  Rows(const Study& study, Per per)
      : study_(study), per_(per), zones_(study.zones_with_results()) {}

  [[nodiscard]] bool are_zones() const { return per_ == Per::zone; }

  [[nodiscard]] std::vector<std::string> names() const {
    if (are_zones()) {
      return pick(study_.zones.ids, zones_);
    }
    return per_ == Per::group ? study_.zones.groups.names : std::vector<std::string>{"all"};
  }

  [[nodiscard]] Values sum(const Values& values) const {
    if (are_zones()) {
      return pick(values, zones_);
    }
    Values sums(names().size());
    for (const std::uint32_t zone : zones_) {
      sums[per_ == Per::group ? study_.zones.groups.of[zone] : 0] += values[zone];
    }
    return sums;
  }

  [[nodiscard]] Values mean(const Values& values, const Values& people) const {
    if (are_zones()) {
      return pick(values, zones_);
    }
    const auto weigh = [](double value, double weight) { return weight > 0 ? value * weight : 0; };
    return ratio(sum(combine(values, people, weigh)), sum(people));
  }

  void add_labels(DataTable& sheet) const {
    for (const auto& [name, labels] :
         {std::pair("city", &study_.zones.cities), {"group", &study_.zones.groups}}) {
      if (are_zones() && !labels->names.empty()) {
        sheet.add(name, pick(labels->names, pick(labels->of, zones_)));
      }
    }
  }

 private:
  const Study& study_;
  Per per_;
  std::vector<std::uint32_t> zones_;
};

constexpr std::array measure_names{"outgoing", "incoming", "local"};

/// [measure][zone]
std::array<Values, 3> measures_of(const BudgetTies& ties) {
  Values local(ties.outgoing.size());
  for (std::size_t zone = 0; zone < local.size(); ++zone) {
    local[zone] = ties.local(zone);
  }
  return {ties.outgoing, ties.incoming, std::move(local)};
}

void add_own_results(const Rows& rows, const Outcome& outcome, std::size_t budget,
                     DataTable& sheet) {
  const BudgetTies& ties = outcome.ties.budgets[budget];
  const Values people = rows.sum(outcome.population);
  sheet.add("population", people);
  sheet.add("reachable", rows.mean(ties.reachable, outcome.population));
  const std::array<Values, 3> measures = measures_of(ties);
  for (std::size_t i = 0; i < measures.size(); ++i) {
    sheet.add(measure_names[i], rows.sum(measures[i]));
  }
  for (const std::string name : measure_names) {
    sheet.add(name + "_per_person", ratio(sheet.numbers(name), people));
  }
  if (!outcome.accessible.empty()) {
    sheet.add("accessible", rows.mean(outcome.accessible[budget], outcome.population));
  }
}

/// Winners and losers are the scenario's residents of zones whose ties per person rise or fall.
void add_winners(const Rows& rows, const std::string& measure, const Values& before,
                 const Values& after, const Values& people, DataTable& sheet) {
  constexpr double rounding_percent = 1e-8;
  const Values percent = combine(before, after, percent_change);
  for (const auto& [word, sign] : {std::pair("gaining", 1), {"losing", -1}}) {
    Values counted(people.size());
    for (std::size_t zone = 0; zone < people.size(); ++zone) {
      const bool from_nothing = sign > 0 && before[zone] == 0 && after[zone] > 0;
      counted[zone] = sign * percent[zone] > rounding_percent || from_nothing ? 1 : 0;
    }
    sheet.add(fmt::format("zones_{}_{}", word, measure), rows.sum(counted));
    sheet.add(fmt::format("people_{}_{}", word, measure),
              rows.sum(combine(counted, people, std::multiplies{})));
  }
}

void add_changes(const Rows& rows, const Outcome& base, const Outcome& scenario, std::size_t budget,
                 DataTable& sheet) {
  DataTable before;
  DataTable after;
  add_own_results(rows, base, budget, before);
  add_own_results(rows, scenario, budget, after);
  for (const std::string name :
       {"population", "reachable", "accessible", "outgoing", "incoming", "local"}) {
    if (before.find(name) == nullptr) {
      continue;
    }
    sheet.add("base_" + name, before.numbers(name));
    sheet.add("scenario_" + name, after.numbers(name));
    if (const std::string each = name + "_per_person"; before.find(each) != nullptr) {
      sheet.add(name + "_change", combine(after.numbers(name), before.numbers(name), std::minus{}));
      sheet.add(each + "_change_percent",
                combine(before.numbers(each), after.numbers(each), percent_change));
    }
  }
  if (!rows.are_zones()) {
    const std::array<Values, 3> were = measures_of(base.ties.budgets[budget]);
    const std::array<Values, 3> are = measures_of(scenario.ties.budgets[budget]);
    for (std::size_t i = 0; i < measure_names.size(); ++i) {
      add_winners(rows, measure_names[i], ratio(were[i], base.population),
                  ratio(are[i], scenario.population), scenario.population, sheet);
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

}  // namespace

std::vector<std::uint32_t> Study::zones_with_results() const {
  std::vector<std::uint32_t> kept(zones.ids.size());
  std::iota(kept.begin(), kept.end(), 0);
  std::erase_if(kept, [&](std::uint32_t zone) {
    return std::ranges::binary_search(options.buffer_zones, zone);
  });
  return kept;
}

DataTable tie_sheet(const Study& study, Per per, std::size_t budget, const Outcome* scenario) {
  const Rows rows(study, per);
  DataTable sheet;
  sheet.add(per == Per::zone ? "id" : "group", rows.names());
  if (scenario != nullptr) {
    sheet.add("scenario", std::vector(sheet.rows(), scenario->name));
  }
  sheet.add("budget_min", Values(sheet.rows(), to_minutes(study.options.budgets[budget])));
  if (scenario != nullptr) {
    add_changes(rows, study.base, *scenario, budget, sheet);
  } else {
    add_own_results(rows, study.base, budget, sheet);
  }
  rows.add_labels(sheet);
  return sheet;
}

DataTable all_tie_sheets(const Study& study, Per per) {
  DataTable all;
  for_each_result(study, [&](std::size_t budget, const Outcome* scenario) {
    all.append(tie_sheet(study, per, budget, scenario));
  });
  return all;
}

DataTable map_sheet(const Study& study) {
  const Rows rows(study, Per::zone);
  DataTable wide;
  wide.add("id", rows.names());
  wide.add("population", rows.sum(study.base.population));
  rows.add_labels(wide);
  for_each_result(study, [&](std::size_t budget, const Outcome* scenario) {
    const std::string prefix = study.scenarios.size() > 1 ? scenario->name + "_" : "";
    for (DataTable::Column& column : tie_sheet(study, Per::zone, budget, scenario).columns) {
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

DataTable curve_sheet(const Study& study) {
  DataTable all;
  const Values curve = minutes_of(study.options.curve);
  for (const Outcome& scenario : study.scenarios) {
    DataTable sheet;
    sheet.add("scenario", std::vector(curve.size(), scenario.name));
    sheet.add("budget_min", curve);
    sheet.add("base_ties", study.base.ties.curve());
    sheet.add("scenario_ties", scenario.ties.curve());
    sheet.add("change_percent", scenario.change.curve_percent);
    all.append(std::move(sheet));
  }
  const Values points = study.curve_was_asked ? curve : minutes_of(study.options.budgets);
  const std::vector<std::string>& names = study.zones.cities.names;
  for (std::size_t index = 0; study.scenarios.empty() && index < study.base.ties.cities.size();
       ++index) {
    const CityTies& city = study.base.ties.cities[index];
    DataTable sheet;
    sheet.add("city", std::vector(points.size(), names.empty() ? study.base.name : names[index]));
    sheet.add("population", Values(points.size(), city.population));
    sheet.add("budget_min", points);
    sheet.add("total_ties", study.curve_was_asked ? city.curve : city.totals);
    all.append(std::move(sheet));
  }
  return all;
}

DataTable pair_sheet(const Study& study) {
  const std::size_t bins = study.length_step_km > 0 ? length_bins : 1;
  Values starts(bins);
  for (std::size_t bin = 0; bin < bins; ++bin) {
    starts[bin] = study.length_step_km > 0 ? study.length_step_km * static_cast<double>(bin) : NAN;
  }
  DataTable all;
  for_each_result(study, [&](std::size_t budget, const Outcome* scenario) {
    DataTable sheet;
    sheet.add("scenario", std::vector(bins, scenario->name));
    sheet.add("budget_min", Values(bins, to_minutes(study.options.budgets[budget])));
    sheet.add("from_km", starts);
    sheet.add("to_km", combine(starts, Values(bins, study.length_step_km), std::plus{}));
    for (std::size_t kind = 0; kind < pair_change_kinds; ++kind) {
      const auto& by_length = scenario->change.budgets[budget].pairs[kind].person_pairs_by_length;
      sheet.add(pair_change_names[kind], Values(by_length.begin(), by_length.begin() + bins));
    }
    all.append(std::move(sheet));
  });
  return all;
}

DataTable station_sheet(const Study& study) {
  DataTable all;
  for (const Outcome& outcome :
       study.scenarios.empty() ? std::span(&study.base, 1) : study.scenarios) {
    const std::vector<StationWalk>& walks = outcome.station_walks;
    const RailLines& lines = outcome.lines.links.empty() ? study.base.lines : outcome.lines;
    DataTable sheet;
    sheet.add("station",
              pick(lines.station_ids, collect<std::uint32_t>(walks, &StationWalk::station)));
    sheet.add("zone", pick(study.zones.ids, collect<std::uint32_t>(walks, &StationWalk::zone)));
    sheet.add("walk_m", collect(walks, &StationWalk::metres));
    sheet.add("walk_min",
              collect(walks, [](const StationWalk& walk) { return walk.seconds / 60; }));
    if (!study.scenarios.empty()) {
      sheet.add("scenario", std::vector(walks.size(), outcome.name));
    }
    all.append(std::move(sheet));
  }
  return all;
}

}  // namespace cityties::report
