// The paper's figures 1 to 5 and its tables.

#include "report/polycentricity_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "core/vectors.hpp"
#include "report/format.hpp"
#include "report/plots.hpp"

namespace cityties::report {
namespace {

const std::string distance_title = "Hops from the nucleus";

template <class Value = double, class Take>
std::vector<Value> of_destinations(const PolycentricityStudy& study, const Take& take) {
  return collect<Value>(study.result.destinations, take);
}

/// A marker for each destination, sized by its journeys.
Series bubbles(const PolycentricityStudy& study) {
  const ArrivalTable& table = study.table;
  return {.style = Style::points,
          .x = study.distances,
          .labels = of_destinations<std::string>(study,
                                                 [&](std::size_t row) {
                                                   return table.names.empty() ||
                                                                  table.names[row].empty()
                                                              ? table.ids[row]
                                                              : table.names[row];
                                                 }),
          .sizes = bubble_sizes(of_destinations(
              study, [&](std::size_t row) { return table.arrivals[row].total(); }))};
}

void add_maps(Page& page, const PolycentricityStudy& study) {
  const std::vector<PlanePoint> ground = kilometres_about(study.stations.places);
  if (ground.empty()) {
    return;
  }
  Series links{.style = Style::faint, .colour = -1};
  for (const StationLink link : study.links) {
    add_stroke(links, std::array{ground[link.first], ground[link.second]});
  }
  const PolycentricityFit& fit = study.result.fits.front();
  Series stations = bubbles(study);
  stations.x = of_destinations(
      study, [&](std::size_t row) { return ground[study.table.arrivals[row].station].x; });
  stations.y = of_destinations(
      study, [&](std::size_t row) { return ground[study.table.arrivals[row].station].y; });
  stations.values = of_destinations(study, [&](std::size_t row) {
    const std::vector<Mixture::Component>& parts = fit.mixtures.of_arrivals[row].components;
    return dot(collect(parts, &Mixture::Component::weight),
               collect(parts, &Mixture::Component::mean));
  });
  const Series nucleus{.style = Style::crosses,
                       .x = {ground[study.nucleus].x},
                       .y = {ground[study.nucleus].y},
                       .labels = {study.stations.label(study.nucleus)},
                       .colour = 1};
  const Series sweep = dots(
      ground, collect(fit.trends.back().by_nucleus, &LineFit::slope),
      collect<std::string>(indices_below(ground.size()),
                           [&](std::size_t station) { return study.stations.label(station); }));
  page.charts(std::array{
      plane_chart("Mean length of the journeys that end here", {links, stations, nucleus}, "Hops"),
      plane_chart("The slope if this were the nucleus", {links, sweep, nucleus}, "Slope")});
  page.caption("The cross is the nucleus. Here and below, a station’s size follows its journeys.");
}

/// Each column is the distribution of lengths at one distance from the nucleus.
Chart length_distributions(const PolycentricityStudy& study) {
  std::map<double, std::vector<double>> by_distance;
  for (std::size_t i = 0; i < study.distances.size(); ++i) {
    const std::vector<double>& journeys =
        study.table.arrivals[study.result.destinations[i]].journeys;
    std::vector<double>& sums = by_distance[study.distances[i]];
    sums.resize(std::max(sums.size(), journeys.size()));
    add_scaled(1, journeys, sums);
  }
  Series shares{.style = Style::cells};
  Series medians{.name = "Median", .colour = 1};
  for (const auto& [distance, sums] : by_distance) {
    const double total = std::reduce(sums.begin(), sums.end());
    double below = 0;
    for (std::size_t bin = 0; bin < sums.size(); below += sums[bin++]) {
      shares.x.push_back(distance);
      shares.y.push_back(bin + 1.0);
      shares.values.push_back(sums[bin] / total);
      if (below < total / 2 && below + sums[bin] >= total / 2) {
        medians.x.push_back(distance);
        medians.y.push_back(bin + 1.0);
      }
    }
  }
  return {.title = "All journeys",
          .x_title = distance_title,
          .y_title = "Hops travelled",
          .series = {shares, medians, diagonal(study.distances, "One centre")},
          .colour_title = "Share"};
}

Chart trend_chart(const PolycentricityStudy& study, const PolycentricityFit& fit, std::size_t j) {
  Series stations = bubbles(study);
  stations.y = of_destinations(
      study, [&](std::size_t row) { return fit.mixtures.of_arrivals[row].components[j].mean; });
  return {fit.components == 1
              ? "Each station’s mean"
              : fmt::format("{} components: {}", fit.components, component_name(j, fit.components)),
          distance_title,
          "Mean hops travelled",
          {stations, fitted_line(fit.trends[j].line, study.distances, 1),
           diagonal(study.distances, "One centre")}};
}

}  // namespace

std::vector<Row> regression_rows(const Polycentricity& result) {
  std::vector<Row> rows{
      {"Component", "Intercept", "Error", "Slope", "Error", "Bootstrap 95%", "R", "p"}};
  for (const PolycentricityFit& fit : result.fits) {
    for (std::size_t j = 0; const ComponentTrend& trend : fit.trends) {
      const LineFit& line = trend.line;
      rows.push_back({fmt::format("K={} {}", fit.components, component_name(j++, fit.components)),
                      grouped(line.intercept, 3), grouped(line.intercept_error, 3),
                      grouped(line.slope, 3), grouped(line.slope_error, 3),
                      fmt::format("{} to {}", grouped(trend.slope_interval.low, 3),
                                  grouped(trend.slope_interval.high, 3)),
                      grouped(line.r, 3), p_value(line.p)});
    }
  }
  return rows;
}

std::vector<Row> likelihood_rows(const Polycentricity& result) {
  std::vector<Row> rows{{"Components", "Log-likelihood", "BIC", "Stations that prefer it"}};
  for (const PolycentricityFit& fit : result.fits) {
    rows.push_back({grouped(fit.components), grouped(fit.log_likelihood, 1), grouped(fit.bic, 1),
                    grouped(fit.preferred_by)});
  }
  return rows;
}

Page polycentricity_report(const PolycentricityStudy& study) {
  const Polycentricity& result = study.result;
  Page page("How far the city is from having one centre",
            fmt::format("{} destinations, about {}", grouped(result.destinations.size()),
                        study.stations.label(study.nucleus)));
  if (const PolycentricityFit& first = result.fits.front(); first.components == 1) {
    page.lead(fmt::format(
        "With each hop away from the nucleus, the journeys that end at a station grow {} hops "
        "longer. In a city with one centre that would be 1, and in one of local journeys 0.",
        grouped(first.trends[0].line.slope, 2)));
  }
  const std::vector<Row> regressions = regression_rows(result);
  page.table(regressions[0], std::span(regressions).subspan(1));
  add_maps(page, study);
  std::vector<Chart> charts{length_distributions(study)};
  for (const PolycentricityFit& fit : result.fits) {
    if (fit.components > 1 && &fit == result.fits.data()) {
      page.charts(std::exchange(charts, {}));
    }
    for (std::size_t j = 0; j < fit.components; ++j) {
      charts.push_back(trend_chart(study, fit, j));
    }
    page.charts(std::exchange(charts, {}));
  }
  const std::vector<Row> likelihoods = likelihood_rows(result);
  page.table(likelihoods[0], std::span(likelihoods).subspan(1));
  page.heading("Method");
  page.paragraph(
      "As in “Inferring urban polycentricity from the variability in human mobility patterns”. A "
      "journey’s "
      "length is the fewest hops between its stations. Each destination’s lengths are fitted by a "
      "mixture of "
      "Poisson distributions, the most likely from many starts. Each component’s mean is regressed "
      "on hops "
      "from the nucleus, every destination counting alike. Errors are one standard error, and the "
      "bootstrap "
      "draws destinations with replacement.");
  return page;
}

}  // namespace cityties::report
