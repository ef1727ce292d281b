#include "report/simulation_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "report/format.hpp"

namespace cityties::report {
namespace {

void add_table(Page& page, const std::vector<Row>& rows) {
  page.table(rows[0], std::span(rows).subspan(1));
}

void add_method(Page& page) {
  page.heading("Method");
  page.paragraph(
      "Each replicate gives every person a random attribute. A person then goes through the others "
      "in order of travel time, equal times in random order, and ties to each one within the "
      "budget who is better than themselves and everybody met so far. No probability of a tie is "
      "used, so the simulation is a test of the exact count from “Great cities look small”.");
}

/// The last thousandth of the people would stretch the axis, and is left out.
Series degree_series(const std::vector<std::uint64_t>& counts, const std::string& name,
                     int colour) {
  const double people = std::accumulate(counts.begin(), counts.end(), 0.0);
  Series series{.name = name, .colour = colour};
  double shown = 0;
  for (std::size_t degree = 0; degree < counts.size() && shown < 0.999 * people; ++degree) {
    series.x.push_back(static_cast<double>(degree));
    series.y.push_back(100 * static_cast<double>(counts[degree]) / people);
    shown += static_cast<double>(counts[degree]);
  }
  return series;
}

Series total_histogram(const Sampling& ties) {
  const auto [low, high] = std::ranges::minmax(ties.totals);
  const auto bars =
      static_cast<std::uint64_t>(std::clamp(std::sqrt(ties.totals.size()), 5.0, 40.0));
  const std::uint64_t width = (high - low) / bars + 1;
  Series series{.style = Style::bars, .y = std::vector<double>((high - low) / width + 1)};
  for (const std::uint64_t total : ties.totals) {
    ++series.y[(total - low) / width];
  }
  for (std::size_t bar = 0; bar < series.y.size(); ++bar) {
    series.x.push_back(static_cast<double>(low + bar * width) + static_cast<double>(width - 1) / 2);
  }
  return series;
}

struct Way {
  const char* name;
  double (*count)(const ValidatedCity&);
};

constexpr std::array<Way, 3> ways{{
    {"Exact count", [](const ValidatedCity& city) { return city.ties.expected; }},
    {"Equation 10, from 150", [](const ValidatedCity& city) { return city.paper_estimate; }},
    {"Unbiased estimate, from 150",
     [](const ValidatedCity& city) { return city.unbiased_estimate; }},
}};

Chart against_simulation(const Validation& validation, const Way& way) {
  std::map<std::size_t, Series> by_size;
  double most = 0;
  for (const ValidatedCity& city : validation.cities) {
    Series& series = by_size[city.people];
    series.x.push_back(way.count(city));
    series.y.push_back(city.ties.mean());
    series.errors.push_back(2 * city.ties.standard_deviation());
    series.labels.push_back(
        fmt::format("{}, {}, {}", city.layout, city.speeds, in_words(city.budget)));
    most = std::max(most, city.ties.mean());
  }
  Chart chart{way.name,
              "Predicted ties",
              "Simulated ties",
              {{.style = Style::dashed, .x = {0, most}, .y = {0, most}, .colour = -1}}};
  for (auto& [people, series] : by_size) {
    series.name = std::to_string(people);
    series.style = Style::points;
    series.colour = static_cast<int>(chart.series.size()) - 1;
    chart.series.push_back(series);
  }
  return chart;
}

}  // namespace

std::vector<Row> simulation_rows(const Simulation& simulation) {
  std::vector<Row> rows{
      {"Budget", "Exact count", "Simulated mean", "Standard error", "Standard deviation"}};
  const auto add = [&](const std::string& name, const Sampling& ties) {
    rows.push_back({name, grouped(ties.expected, 2), grouped(ties.mean(), 2),
                    grouped(ties.standard_error(), 2), grouped(ties.standard_deviation(), 2)});
  };
  for (const SimulatedAttribute& attribute : simulation.attributes) {
    add(format_duration(attribute.budget), attribute.ties);
  }
  if (simulation.attributes.size() > 1) {
    add("All", simulation.ties);
  }
  return rows;
}

Page simulation_report(const Simulation& simulation, double people) {
  const Sampling& ties = simulation.ties;
  Page page("Ties in a simulated city",
            fmt::format("{} people, {} replicates", grouped(people),
                        grouped(static_cast<double>(ties.totals.size()))));
  page.lead(fmt::format(
      "Playing the model out gives {} ties on average, where the exact count expects {}.",
      grouped(ties.mean(), 1), grouped(ties.expected, 1)));
  add_table(page, simulation_rows(simulation));
  Chart made{"Ties made", "Out-degree", "Share of people (%)"};
  Chart received{"Ties received", "In-degree", made.y_title};
  for (const SimulatedAttribute& attribute : simulation.attributes) {
    const auto colour = static_cast<int>(made.series.size());
    made.series.push_back(degree_series(attribute.out_degrees, in_words(attribute.budget), colour));
    received.series.push_back(
        degree_series(attribute.in_degrees, in_words(attribute.budget), colour));
  }
  page.charts(std::array{Chart{"Ties in each replicate",
                               "Ties",
                               "Replicates",
                               {total_histogram(ties)},
                               {{ties.expected, "exact count"}}},
                         made, received});
  page.caption("The degree curves stop at 99.9% of people; degrees.csv has them all.");
  add_method(page);
  return page;
}

std::vector<Row> validation_rows(const Validation& validation) {
  std::vector<Row> rows{{"Against the simulated mean", "Mean gap", "Mean size of gap",
                         "Cities within 2 standard errors"}};
  const auto count = static_cast<double>(validation.cities.size());
  for (const Way& way : ways) {
    double gaps = 0;
    double sizes = 0;
    int within = 0;
    for (const ValidatedCity& city : validation.cities) {
      const double gap = way.count(city) - city.ties.mean();
      gaps += 100 * gap / city.ties.mean();
      sizes += 100 * std::abs(gap) / city.ties.mean();
      within += std::abs(gap) <= 2 * city.ties.standard_error() ? 1 : 0;
    }
    rows.push_back({way.name, fmt::format("{:+.2f}%", gaps / count),
                    fmt::format("{:.2f}%", sizes / count), fmt::format("{} of {}", within, count)});
  }
  return rows;
}

Page validation_report(const Validation& validation) {
  Page page("Do the formulas match the model played out?",
            fmt::format("{} surrogate cities, {} replicates each", validation.cities.size(),
                        validation.cities[0].ties.totals.size()));
  page.lead(
      "Each city’s simulated ties are set against the exact count, and against two estimates from "
      "a sample of 150 of its people.");
  page.charts(std::array{against_simulation(validation, ways[0]),
                         against_simulation(validation, ways[1]),
                         against_simulation(validation, ways[2])});
  page.caption(
      "Colours are the cities’ populations, bars are two standard deviations, and the dashed line "
      "is equality. The middle chart is the paper’s figure 2a.");
  add_table(page, validation_rows(validation));
  add_method(page);
  return page;
}

}  // namespace cityties::report
