#include "report/sections.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "report/format.hpp"

namespace cityties::report {

void add_provenance(Page& page, const Provenance& provenance) {
  page.heading("Inputs");
  for (const std::string& warning : provenance.warnings) {
    page.paragraph("Warning: " + warning);
  }
  page.list(provenance.notes);
  if (!provenance.call.empty()) {
    page.code(provenance.call);
  }
  page.caption(fmt::format("Made with cityties {}. Figures are drawn with plotly.js.", version()));
}

void add_tie_method(Page& page) {
  page.heading("Method");
  page.paragraph(
      "The model is that of the paper “Great cities look small”. Each person seeks out others who "
      "have more of something they value, and makes a tie to somebody only if that person is "
      "within their travel-time budget and better than everybody closer. With n people closer, the "
      "chance of a tie is 1 in n + 2. The figures here are the expected numbers of such ties; "
      "people at equal travel times are met in random order.");
  page.paragraph(
      "Outgoing ties are those that a zone’s residents make, incoming ties are those made to them, "
      "and local connectivity is the mean of the two. Ties grow with the logarithm of the people "
      "in reach, so doubling a person’s reach adds about 0.7 of a tie, and changes of a fraction "
      "of a per cent are usual for a single project in a large city. The model takes travel times "
      "and homes as given: it does not foresee crowding, fares or people moving.");
}

std::vector<std::string> mapped_budgets(const Study& study) {
  constexpr std::size_t most = 6;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min(most, study.options.budgets.size()); ++i) {
    names.push_back(in_words(study.options.budgets[i]));
  }
  return names;
}

std::vector<MapPanel> map_panels(const Study& study, std::span<const MappedColumn> columns,
                                 const Outcome* scenario) {
  const std::vector<std::uint32_t> zones = study.zones_with_results();
  std::vector<MapPanel> panels;
  for (const MappedColumn& column : columns) {
    panels.push_back({.title = column.title});
  }
  for (std::size_t budget = 0; budget < mapped_budgets(study).size(); ++budget) {
    const DataTable table = tie_table(study, Per::zone, budget, scenario);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::vector<double>& numbers = table.numbers(columns[i].name);
      std::vector<double>& values = panels[i].values.emplace_back(study.zones.ids.size(), NAN);
      for (std::size_t row = 0; row < zones.size(); ++row) {
        values[zones[row]] = study.base.population[zones[row]] > 0 ? numbers[row] : NAN;
      }
    }
  }
  return panels;
}

std::vector<double> reach_limits(const Study& study) {
  constexpr std::size_t most = 5;
  const std::vector<Duration>& budgets = study.options.budgets;
  std::vector<double> limits;
  std::ranges::transform(std::span(budgets).first(std::min(most, budgets.size())),
                         std::back_inserter(limits), to_minutes);
  if (limits.size() < 3) {
    const double shortest = std::ranges::min(limits);
    limits.insert(limits.end(), {std::round(shortest / 3), std::round(2 * shortest / 3)});
  }
  std::ranges::sort(limits);
  limits.erase(std::ranges::unique(limits).begin(), limits.end());
  return limits;
}

Series curve_series(const Study& study, const Outcome& outcome) {
  Series series{.y = outcome.ties.curve()};
  std::ranges::transform(study.options.curve, std::back_inserter(series.x), to_minutes);
  for (double& ties : series.y) {
    ties /= outcome.ties.population;
  }
  return series;
}

std::vector<Rule> budget_rules(const Study& study) {
  std::vector<Rule> rules;
  for (const std::string& name : mapped_budgets(study)) {
    rules.push_back({to_minutes(study.options.budgets[rules.size()]), name});
  }
  return rules;
}

std::string map_caption(const Study& study) {
  const bool has_empty =
      std::ranges::count(study.base.population, 0) > 0 || !study.options.buffer_zones.empty();
  return fmt::format(
      "{}{}Drag a box to zoom in, and double-click to zoom out.",
      has_empty ? "Grey zones are uninhabited or outside the study area. " : "",
      study.base.lines.links.empty() ? "" : "Thin lines join the existing stations. ");
}

std::string describe_zones(const Study& study) {
  const std::size_t cities = study.zones.cities.names.size();
  const std::size_t zones = study.zones_with_results().size();
  return fmt::format("{} people in {} zone{}{}", grouped(study.base.ties.population),
                     grouped(static_cast<double>(zones)), zones == 1 ? "" : "s",
                     cities > 1 ? fmt::format(" of {} cities", cities) : "");
}

}  // namespace cityties::report
