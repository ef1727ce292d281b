// The paper's figures 4b and 4c, and how coverage grows.

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <numeric>

#include "core/vectors.hpp"
#include "report/format.hpp"
#include "report/mobility_reports.hpp"
#include "report/plots.hpp"

namespace cityties::report {
namespace {

Chart site_map(const LocateStudy& study, const LocateStudy::Space& space) {
  const auto labels =
      collect<std::string>(indices_below(space.points.size()),
                           [&](std::size_t place) { return study.places.label(place); });
  Series sites = dots(pick(space.points, study.cover.sites), {}, pick(labels, study.cover.sites));
  sites.style = Style::crosses;
  sites.colour = 1;
  const std::vector<double> shades =
      collect(study.visitors, [](double count) { return std::log10(count); });
  Series borders{.style = Style::faint, .colour = -1};
  if (study.layout && &space == study.spaces.data() && space.points.size() <= 2000) {
    for (const std::vector<PlanePoint>& cell : study.layout->cells) {
      std::vector<PlanePoint> ring = cell;
      ring.push_back(cell.front());
      add_stroke(borders, ring);
    }
  }
  return plane_chart(space.name, {borders, dots(space.points, shades, labels), sites},
                     "log10 visitors");
}

}  // namespace

std::string cover_verdict(const LocateStudy& study) {
  const Cover& cover = study.cover;
  return fmt::format("{} sites cover {} of the {} users. {}", cover.sites.size(),
                     grouped(cover.covered), grouped(study.users),
                     cover.covered == cover.bound
                         ? "No choice covers more."
                         : fmt::format("No choice covers more than {}, a gap of {:.2f}%.",
                                       grouped(cover.bound), 100 * cover.gap()));
}

std::vector<Row> uniformity_rows(const LocateStudy& study) {
  std::vector<Row> rows{{"Uniformity in", "The sites", "Random sites", "Their middle 95%"}};
  for (const auto& [name, points, uniformity] : study.spaces) {
    rows.push_back({name, grouped(uniformity.index, 2), grouped(uniformity.random_mean, 2),
                    fmt::format("{} to {}", grouped(uniformity.random_interval.low, 2),
                                grouped(uniformity.random_interval.high, 2))});
  }
  return rows;
}

Page locate_report(const LocateStudy& study) {
  const Cover& cover = study.cover;
  Page page(
      "Sites that reach the most people",
      fmt::format("{} users at {} places", grouped(study.users), grouped(study.visitors.size())));
  page.lead(cover_verdict(study));
  if (!study.spaces.empty()) {
    page.charts(
        collect<Chart>(study.spaces, [&](const auto& space) { return site_map(study, space); }));
    page.caption(
        "Crosses are the sites. They are more evenly spread than chance only where their index "
        "is above the range of random sites.");
    const std::vector<Row> rows = uniformity_rows(study);
    page.table(rows[0], std::span(rows).subspan(1));
  }
  Series growth;
  std::vector<Row> rows;
  for (std::size_t rank = 0; rank < cover.sites.size(); ++rank) {
    growth.x.push_back(rank + 1.0);
    growth.y.push_back((rank > 0 ? growth.y.back() : 0) + cover.gains[rank]);
    rows.push_back({study.places.label(cover.sites[rank]),
                    grouped(study.visitors[cover.sites[rank]]), grouped(cover.gains[rank]),
                    grouped(growth.y.back())});
  }
  page.heading("The sites");
  page.charts(std::array{Chart{.title = "Coverage",
                               .x_title = "Sites",
                               .y_title = "Users covered",
                               .series = {growth},
                               .from_zero = true}});
  page.table({"Place", "Visitors", "Added", "Covered"}, rows);
  page.heading("Method");
  page.paragraph(
      "As in “Defining the urban ‘local’ with low dimensional manifolds of human mobility "
      "networks”. "
      "Places that share more of their visitors are nearer; t-SNE lays them out, and a cartogram "
      "gives "
      "each Voronoi cell an area in proportion to its visitors. The index is twice the mean "
      "distance "
      "from a site to its nearest, times the root of the sites per area.");
  return page;
}

}  // namespace cityties::report
