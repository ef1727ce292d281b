#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "report/format.hpp"
#include "report/reports.hpp"
#include "report/sections.hpp"

namespace cityties::report {
namespace {

void add_headlines(Page& page, const Study& study) {
  const DataTable all = tie_table(study, Per::whole_study, 0);
  const double total = study.base.ties.budgets[0].total;
  const double each = total / study.base.ties.population;
  const double reachable = all.numbers("reachable")[0];
  const std::string budget = in_words(study.options.budgets[0]);
  page.lead(
      fmt::format("With {} to travel, the average resident can reach {} other people and is "
                  "expected to make {} face-to-face ties among them.",
                  budget, in_words(reachable), grouped(each, 1)));
  std::vector<Tile> tiles{{in_words(total), "expected ties within " + budget},
                          {grouped(each, 2), "ties per person"},
                          {in_words(reachable), "people in reach of the average resident"}};
  if (const DataTable::Column* accessible = all.find("accessible")) {
    tiles.push_back({in_words(accessible->numbers[0]),
                     study.zones.opportunities_name + " in reach of the average resident"});
  }
  page.tiles(tiles);
}

/// A row for each row of a table of groups.
void add_results(Page& page, const Study& study, const std::string& first_heading,
                 const std::vector<std::string>& names, const DataTable& table) {
  Row header{first_heading, "People", "Outgoing ties per person", "Incoming ties per person",
             "People in reach"};
  if (table.find("accessible") != nullptr) {
    header.push_back(study.zones.opportunities_name + " in reach");
  }
  std::vector<Row> rows;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto cell = [&](const char* column, int decimals) {
      return grouped(table.numbers(column)[row], decimals);
    };
    rows.push_back({names[row], cell("population", 0), cell("outgoing_per_person", 2),
                    cell("incoming_per_person", 2), cell("reachable", 0)});
    if (table.find("accessible") != nullptr) {
      rows.back().push_back(cell("accessible", 0));
    }
  }
  page.table(header, rows);
}

void add_budgets(Page& page, const Study& study) {
  page.heading("How ties grow with the time people will travel");
  page.charts(std::array{Chart{.title = "Ties per person",
                               .x_title = "Travel-time budget (minutes)",
                               .y_title = "Expected ties per person",
                               .series = {curve_series(study, study.base)},
                               .rules = budget_rules(study)}});
  if (!study.options.budgets.empty()) {
    std::vector<std::string> names;
    for (const Duration budget : study.options.budgets) {
      names.push_back(in_words(budget));
    }
    add_results(page, study, "Budget", names, all_tie_tables(study, Per::whole_study));
  }
}

void add_maps(Page& page, const Study& study) {
  page.set_zones(study.zones);
  page.heading("Who is well connected");
  page.paragraph(
      "Outgoing ties are high wherever many people are in reach. Incoming ties are high where a "
      "zone comes early in many other people’s search, so they pick out the places that others "
      "find easiest to get to.");
  const std::array<MappedColumn, 3> ties{{{"Outgoing ties per person", "outgoing_per_person"},
                                          {"Incoming ties per person", "incoming_per_person"},
                                          {"Local connectivity per person", "local_per_person"}}};
  page.maps({.panels = map_panels(study, ties),
             .choices = mapped_budgets(study),
             .lines = &study.base.lines});
  page.caption(map_caption(study));

  page.heading("What is in reach");
  std::vector<MappedColumn> access{{"People in reach", "reachable"}};
  if (!study.base.accessible.empty()) {
    access.push_back({study.zones.opportunities_name + " in reach", "accessible"});
  }
  page.maps({.panels = map_panels(study, access),
             .choices = mapped_budgets(study),
             .lines = &study.base.lines});

  if (study.base.minutes_from.empty()) {
    return;
  }
  MapGroup reach{.colours = Colours::classes,
                 .unit = " min",
                 .class_limits = reach_limits(study),
                 .lines = &study.base.lines};
  for (std::size_t i = 0; i < study.base.minutes_from.size(); ++i) {
    const std::uint32_t zone = study.chosen_zones[i];
    reach.panels.push_back(
        {"Travel time from " + study.zones.ids[zone], {study.base.minutes_from[i]}, zone});
  }
  page.maps(reach);
  page.caption("The star marks the starting point, and grey zones are out of its reach.");
}

void add_cities(Page& page, const Study& study) {
  const std::vector<CityTies>& cities = study.base.ties.cities;
  const bool has_budget = !study.options.budgets.empty();
  std::vector<std::size_t> order(cities.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{},
                           [&](std::size_t city) { return cities[city].population; });
  std::vector<Row> rows;
  for (const std::size_t index : order) {
    const CityTies& city = cities[index];
    const double total = has_budget ? city.totals.front() : city.curve.back();
    rows.push_back({study.zones.cities.names[index], grouped(city.population), grouped(total),
                    grouped(total / city.population, 2)});
  }
  page.heading("Each city, within " +
               in_words(has_budget ? study.options.budgets.front() : study.options.curve.back()));
  page.table({"City", "People", "Ties", "Ties per person"}, rows);
}

}  // namespace

Page ties_report(const Study& study) {
  const bool has_budget = !study.options.budgets.empty();
  Page page("How well the city connects its people", describe_zones(study));
  if (has_budget) {
    add_headlines(page, study);
  }
  add_budgets(page, study);
  if (has_budget && !study.zones.places.empty()) {
    add_maps(page, study);
  }
  if (has_budget && !study.zones.groups.names.empty()) {
    page.heading(fmt::format("By {}, within {}", study.zones.groups.column,
                             in_words(study.options.budgets[0])));
    add_results(page, study, study.zones.groups.column, study.zones.groups.names,
                tie_table(study, Per::group, 0));
  }
  if (study.zones.cities.names.size() > 1) {
    add_cities(page, study);
  }
  add_tie_method(page);
  return page;
}

}  // namespace cityties::report
