#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "report/format.hpp"
#include "report/reports.hpp"
#include "report/sections.hpp"

namespace cityties::report {
namespace {

using analysis::Impact;

/// The scenario's name in headings, where there are several.
std::string heading_for(const Study& study, const Outcome& scenario, const std::string& text) {
  return study.scenarios.size() > 1 ? fmt::format("{}: {}", scenario.name, text) : text;
}

std::string headline(const Study& study, const Outcome& scenario, const Impact& all) {
  const std::string budget = in_words(study.options.budgets[0]);
  const double change = scenario.ties.budgets[0].total - study.base.ties.budgets[0].total;
  if (change == 0) {
    return fmt::format(
        "For people who will travel {}, “{}” leaves the city’s expected face-to-face ties as they "
        "are.",
        budget, scenario.name);
  }

  return fmt::format(
      "For people who will travel {}, “{}” {} {} expected face-to-face ties, a change of {}. {} of "
      "residents live where local connectivity rises, and {} where it falls.",
      budget, scenario.name, change > 0 ? "adds" : "takes away", in_words(std::abs(change)),
      signed_percent(scenario.change.budgets[0].percent),
      share_percent(all.local.gaining.people / all.population),
      share_percent(all.local.losing.people / all.population));
}

void add_headlines(Page& page, const Study& study, const Outcome& scenario) {
  const Impact all = whole_impact(study, 0, scenario);
  const ScenarioTies& change = scenario.change;
  const std::string within = " within " + in_words(study.options.budgets[0]);
  page.lead(headline(study, scenario, all));
  std::vector<Tile> tiles{{signed_percent(change.budgets[0].percent), "ties" + within}};
  if (change.peak && change.curve_percent[*change.peak] != 0) {
    tiles.push_back(
        {signed_percent(change.curve_percent[*change.peak]),
         "ties at the peak, a budget of " + in_words(study.options.curve[*change.peak])});
  }
  if (study.prior && change.prior_percent) {
    tiles.push_back({signed_percent(*change.prior_percent),
                     fmt::format("ties on average over budgets from {} to {}",
                                 in_words(study.prior->first), in_words(study.prior->last))});
  }
  tiles.push_back({signed_percent(all.reachable.percent()),
                   "people in reach of the average resident" + within});
  if (all.accessible) {
    tiles.push_back({signed_percent(all.accessible->percent()),
                     study.zones.opportunities_name + " in reach" + within});
  }
  page.tiles(tiles);
  if (!scenario.lines.links.empty()) {
    page.caption(
        "The scenario’s lines are laid over the existing travel times, and are not routed with "
        "them "
        "in full. The change is therefore an estimate: good for ranking lines, but often a quarter "
        "too high or too low.");
  }
}

void add_curves(Page& page, const Study& study) {
  Chart change{"Change in ties", "Travel-time budget (minutes)", "Change (%)"};
  Chart ties{"Ties per person",
             change.x_title,
             "Expected ties per person",
             {curve_series(study, study.base)}};
  ties.series[0].name = "Base";
  ties.series[0].colour = -1;
  change.from_zero = true;
  change.rules = budget_rules(study);
  std::vector<Row> rows;
  for (const Outcome& scenario : study.scenarios) {
    Series series = curve_series(study, scenario);
    series.name = scenario.name;
    series.colour = static_cast<int>(&scenario - study.scenarios.data());
    ties.series.emplace_back(series).style = Style::dashed;
    series.y = scenario.change.curve_percent;
    change.series.push_back(series);
    if (const std::optional<std::size_t> peak = scenario.change.peak) {
      change.series.push_back({.style = Style::points,
                               .x = {series.x[*peak]},
                               .y = {series.y[*peak]},
                               .labels = {"Peak"},
                               .colour = series.colour});
    }
    for (std::size_t budget = 0; budget < study.options.budgets.size(); ++budget) {
      const Impact all = whole_impact(study, budget, scenario);
      rows.push_back({heading_for(study, scenario, in_words(study.options.budgets[budget])),
                      grouped(study.base.ties.budgets[budget].total),
                      grouped(scenario.ties.budgets[budget].total),
                      signed_percent(scenario.change.budgets[budget].percent),
                      grouped(all.reachable.base), grouped(all.reachable.scenario),
                      signed_percent(all.reachable.percent())});
    }
  }
  page.heading("The effect depends on how long people will travel");
  page.charts(std::array{change, ties});
  page.table({"Budget", "Ties before", "Ties after", "Change", "People in reach before",
              "People in reach after", "Change"},
             rows);
}

void add_maps(Page& page, const Study& study, const Outcome& scenario) {
  page.heading(heading_for(study, scenario, "Who gains and who loses"));
  page.paragraph(
      "A faster network has losers because ties are a competition: nobody makes fewer ties when "
      "trips get quicker, but places that a new line passes by slip down other people’s order of "
      "search, and receive fewer.");
  const std::array<MappedColumn, 3> columns{
      {{"Outgoing ties", "outgoing_per_person_change_percent"},
       {"Incoming ties", "incoming_per_person_change_percent"},
       {"Local connectivity", "local_per_person_change_percent"}}};
  page.maps({.panels = map_panels(study, columns, &scenario),
             .choices = mapped_budgets(study),
             .colours = Colours::diverging,
             .unit = "%",
             .lines = &study.base.lines,
             .new_lines = &scenario.lines});
  page.caption(fmt::format(
      "Change per person, on one scale: blue gains and orange loses, and colour follows the square "
      "root of the change so that small ones show. {}{}",
      scenario.lines.links.empty() ? "" : "Bold lines are the scenario’s own. ",
      map_caption(study)));

  for (std::size_t i = 0; i < study.base.minutes_from.size(); ++i) {
    const std::uint32_t zone = study.chosen_zones[i];
    page.heading(
        heading_for(study, scenario, "What comes into reach from " + study.zones.ids[zone]));
    page.maps({.panels = {{"Travel time before", {study.base.minutes_from[i]}, zone, false},
                          {"Travel time after", {scenario.minutes_from[i]}, zone}},
               .colours = Colours::classes,
               .unit = " min",
               .class_limits = reach_limits(study),
               .lines = &study.base.lines,
               .new_lines = &scenario.lines});
    page.caption("The star marks the starting point, and grey zones are out of its reach.");
  }
}

void add_groups(Page& page, const Study& study, const Outcome& scenario) {
  const Labels& groups = study.zones.groups;
  const DataTable table = tie_table(study, Per::group, 0, &scenario);
  Row header{groups.column,        "People",
             "Outgoing ties",      "Incoming ties",
             "Local connectivity", "Residents who gain",
             "Residents who lose", "People in reach"};
  if (!scenario.accessible.empty()) {
    header.push_back(study.zones.opportunities_name + " in reach");
  }
  std::vector<Row> rows;
  for (const Impact& impact : impacts(study, Per::group, 0, scenario)) {
    const std::size_t row = rows.size();
    const double people = impact.population;
    const auto change = [&](const std::string& measure) {
      return signed_percent(table.numbers(measure + "_per_person_change_percent")[row]);
    };
    rows.push_back({groups.names[row], grouped(people), change("outgoing"), change("incoming"),
                    change("local"), share_percent(impact.local.gaining.people / people),
                    share_percent(impact.local.losing.people / people),
                    signed_percent(impact.reachable.percent())});
    if (impact.accessible) {
      rows.back().push_back(signed_percent(impact.accessible->percent()));
    }
  }
  page.heading(heading_for(study, scenario, "Winners and losers by " + groups.column));
  page.table(header, rows);
  page.caption(fmt::format(
      "Change per person within {}. Residents gain or lose with their zone’s local connectivity.",
      in_words(study.options.budgets[0])));
}

void add_pairs(Page& page, const Study& study, const Outcome& scenario) {
  constexpr std::array names{"Newly in reach", "More likely to tie", "Less likely to tie",
                             "No longer in reach"};
  constexpr std::array colours{2, 0, 1, 3};
  Chart lengths{"How far apart those people live", "Straight-line distance (km)",
                "Share of the pairs (%)"};
  std::vector<Row> rows;
  for (std::size_t kind = 0; kind < pair_change_kinds; ++kind) {
    const PairCount& count = scenario.change.budgets[0].pairs[kind];
    rows.push_back({names[kind], grouped(static_cast<double>(count.zone_pairs)),
                    in_words(std::round(count.person_pairs))});
    Series series{.name = names[kind], .colour = colours[kind]};
    double left = count.person_pairs;
    for (std::size_t bin = 0; bin < length_bins && left > 1e-9 * count.person_pairs; ++bin) {
      series.x.push_back(study.length_step_km * (static_cast<double>(bin) + 0.5));
      series.y.push_back(100 * count.person_pairs_by_length[bin] / count.person_pairs);
      left -= count.person_pairs_by_length[bin];
    }
    if (!series.x.empty()) {
      lengths.series.push_back(series);
    }
  }
  page.heading(heading_for(study, scenario, "Which pairs of people are affected"));
  page.table({"Within " + in_words(study.options.budgets[0]), "Pairs of zones", "Pairs of people"},
             rows);
  const auto slower = static_cast<double>(scenario.change.slower_pairs);
  page.caption(fmt::format(
      "Each direction counts as a pair. {} slower than before.",
      slower == 0 ? "No trip is"
                  : fmt::format("Trips between {} pairs of zones are", grouped(slower))));
  if (study.length_step_km > 0 && !lengths.series.empty()) {
    page.charts(std::array{lengths});
  }
}

}  // namespace

Page comparison_report(const Study& study) {
  const bool is_single = study.scenarios.size() == 1;
  Page page(is_single ? fmt::format("What “{}” does for the city", study.scenarios[0].name)
                      : fmt::format("What {} scenarios do for the city", study.scenarios.size()),
            describe_zones(study));
  for (const Outcome& scenario : study.scenarios) {
    add_headlines(page, study, scenario);
  }
  add_curves(page, study);
  if (!study.zones.places.empty()) {
    page.set_zones(study.zones);
  }
  for (const Outcome& scenario : study.scenarios) {
    if (!study.zones.places.empty()) {
      add_maps(page, study, scenario);
    }
    if (!study.zones.groups.names.empty()) {
      add_groups(page, study, scenario);
    }
    add_pairs(page, study, scenario);
  }
  add_tie_method(page);
  return page;
}

}  // namespace cityties::report
