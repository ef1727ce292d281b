// The paper's figures 4e, 4f and ED8: the manifold beside geography.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/vectors.hpp"
#include "report/format.hpp"
#include "report/mobility_reports.hpp"
#include "report/plots.hpp"
#include "spread/isotropy.hpp"

namespace cityties::report {
namespace {

struct View {
  std::string name;
  const Isotropy& test;
  const SpreadStudy& study;

  [[nodiscard]] std::vector<std::string> labels() const {
    return collect<std::string>(indices_below(test.points.size()),
                                [&](std::size_t node) { return study.nodes.label(node); });
  }

  [[nodiscard]] std::vector<double> log_cases() const {
    return collect(study.outbreak.cases, [](double cases) { return std::log1p(cases); });
  }

  [[nodiscard]] Chart map() const {
    const Series origin{.style = Style::crosses,
                        .x = {0},
                        .y = {0},
                        .labels = {study.nodes.label(study.outbreak.origin)},
                        .colour = 1};
    return plane_chart(name, {dots(test.points, log_cases(), labels()), origin}, "ln(1 + cases)");
  }

  [[nodiscard]] Chart decay() const {
    std::vector<std::uint32_t> others = shown_of(test.points.size());
    std::erase(others, study.outbreak.origin);
    const Series nodes{.style = Style::points,
                       .x = pick(log_distances(test.points, study.outbreak.origin), others),
                       .y = pick(log_cases(), others),
                       .labels = pick(labels(), others)};
    return {name + ": cases by distance",
            "ln(distance from the origin)",
            "ln(1 + cases)",
            {nodes, fitted_line(test.line, nodes.x, 1)}};
  }

  [[nodiscard]] Chart by_sector(const std::string& what,
                                Interval (LineFit::*interval_of)() const) const {
    Series sectors{.style = Style::points};
    for (const Sector& sector : test.sectors) {
      const Interval interval = (sector.line.*interval_of)();
      sectors.x.push_back(std::fmod((sector.from_degrees + sector.to_degrees) / 2, 360));
      sectors.y.push_back((interval.low + interval.high) / 2);
      sectors.errors.push_back((interval.high - interval.low) / 2);
    }
    const auto [low, high] = (test.line.*interval_of)();
    const Series pooled{
        "All nodes", Style::dashed, {0, 360, NAN, 0, 360}, {low, low, NAN, high, high}, {}, {}, 1};
    return {fmt::format("{}: {} by direction", name, what),
            "Degrees",
            "With its 95% interval",
            {sectors, pooled}};
  }
};

}  // namespace

std::vector<Row> spread_rows(const SpreadFit& spread) {
  std::vector<Row> rows{{"Cases explained by", "R2", "Slope", "Sectors that agree", "Isotropic"}};
  for (const auto& [name, test] :
       {std::pair("The manifold", &spread.manifold), {"Geography", &spread.geography}}) {
    rows.push_back({name, grouped(test->r2(), 3), grouped(test->line.slope, 3),
                    fmt::format("{} of {}", std::ranges::count_if(test->sectors, &Sector::agrees),
                                test->sectors.size()),
                    test->isotropic ? "yes" : "no"});
  }
  rows.push_back({"Flow alone", grouped(std::pow(spread.flow_alone.r, 2), 3),
                  grouped(spread.flow_alone.slope, 3), "", ""});
  return rows;
}

Page spread_report(const SpreadStudy& study) {
  const SpreadFit& spread = study.spread;
  Page page("Spread from " + study.nodes.label(study.outbreak.origin),
            fmt::format("{} other nodes", grouped(spread.manifold.line.points)));
  page.lead(
      fmt::format("Distance on the manifold explains {} of the variance in cases, geography {}, "
                  "and the flow alone {}. "
                  "The manifold’s figure is the best of {} settings, so it is flattered.",
                  share_percent(spread.manifold.r2()), share_percent(spread.geography.r2()),
                  share_percent(std::pow(spread.flow_alone.r, 2)), spread.tried.size()));
  const std::vector<Row> rows = spread_rows(spread);
  page.table(rows[0], std::span(rows).subspan(1));
  const View manifold{"The manifold", spread.manifold, study};
  const View geography{"Geography", spread.geography, study};
  page.charts(std::array{manifold.map(), geography.map()});
  page.charts(std::array{manifold.decay(), geography.decay()});
  page.heading("Is it the same in every direction?");
  page.charts(std::array{manifold.by_sector("slope", &LineFit::slope_interval),
                         geography.by_sector("slope", &LineFit::slope_interval)});
  page.charts(std::array{manifold.by_sector("intercept", &LineFit::intercept_interval),
                         geography.by_sector("intercept", &LineFit::intercept_interval)});
  page.caption(
      "Spread is called isotropic if every sector’s intervals overlap those of all the nodes. "
      "Sectors with few nodes have wide intervals, and pass easily.");
  page.heading("Method");
  page.paragraph(
      fmt::format("As in “Defining the urban ‘local’ with low dimensional manifolds of human "
                  "mobility networks”. "
                  "Two nodes are 1 − ln((their flow + b if they touch) / the largest such) apart, "
                  "counting only "
                  "flows with the origin. Isomap lays out the distances up to ρ. The best fit has "
                  "b = {} and ρ = {:.2f}.",
                  in_words(spread.best.b), spread.best.radius));
  return page;
}

}  // namespace cityties::report
