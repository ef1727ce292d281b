// Geography beside the manifold, and the paper's figures 2 and 3.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/vectors.hpp"
#include "report/format.hpp"
#include "report/mobility_reports.hpp"
#include "report/plots.hpp"

namespace cityties::report {
namespace {

std::vector<PlanePoint> projected(const Embedding& embedding, std::size_t across, std::size_t up) {
  return collect<PlanePoint>(indices_below(embedding.points()), [&](std::size_t point) {
    const double* own = &embedding.coordinates[point * embedding.dimensions];
    return PlanePoint{own[across], up < embedding.dimensions ? own[up] : 0};
  });
}

void add_maps(Page& page, const EmbedStudy& study) {
  const Embedding& embedding = study.manifold.embedding;
  const std::vector<PlanePoint> ground = kilometres_about(study.nodes.places);
  const std::vector<double> colours =
      ground.empty() ? embedding.axis(0)
                     : collect(ground, [](PlanePoint at) { return at.x - at.y; });
  const auto labels = collect<std::string>(
      indices_below(embedding.points()), [&](std::size_t node) { return study.nodes.label(node); });
  const auto chart = [&](const std::string& title, const std::vector<PlanePoint>& points) {
    Series edges{.style = Style::faint, .colour = -1};
    for (const std::uint32_t node : shown_of(points.size())) {
      for (const NearNode other : study.manifold.localities[node]) {
        add_stroke(edges, std::array{points[node], points[other.node]});
      }
    }
    return plane_chart(title, {edges, dots(points, colours, labels)});
  };
  std::vector<Chart> charts;
  if (!ground.empty()) {
    charts.push_back(chart("Geography", ground));
  }
  charts.push_back(chart("The manifold: axes 1 and 2", projected(embedding, 0, 1)));
  if (embedding.dimensions > 2) {
    charts.push_back(chart("Axes 1 and 3", projected(embedding, 0, 2)));
  }
  page.charts(charts);
  page.caption(fmt::format(
      "Lines join each node to its locality. A node has one colour in every map, by {}.",
      ground.empty() ? "the first axis" : "where it lies from north-west to south-east"));
}

void add_dichotomy(Page& page, const EmbedStudy& study) {
  const Dichotomy& dichotomy = study.dichotomy;
  if (dichotomy.sample.empty()) {
    return;
  }
  page.heading("Do localities end sharply?");
  double top = 0;
  for (const OutwardStep step : dichotomy.sample) {
    top = std::max({top, step.to_a, std::isinf(step.to_b) ? 0 : step.to_b});
  }
  const double widest = std::ranges::max(dichotomy.sample, {}, &OutwardStep::metres).metres;
  const double bar_km = std::max(widest, 1e-6) / 40'000;
  Chart steps{"The next step outwards", "Flow distance from O to A", "From O to B"};
  Chart ground{"How far B lies on the ground", "Kilometres from O to B", "Share of the steps"};
  for (const bool linked : {true, false}) {
    Series some{linked ? "B is linked to O" : "It is not", Style::points};
    some.colour = linked ? 0 : 1;
    Series bars = some;
    bars.style = Style::bars;
    std::map<double, double> counts;
    for (const OutwardStep step : dichotomy.sample) {
      if (std::isinf(step.to_b) != linked) {
        some.x.push_back(step.to_a);
        some.y.push_back(linked ? step.to_b : 1.2 * top);
        ++counts[std::isnan(widest) ? 0 : std::floor(step.metres / 1000 / bar_km)];
      }
    }
    for (const auto [bar, count] : counts) {
      bars.x.push_back((bar + 0.5) * bar_km);
      bars.y.push_back(count / some.x.size());
    }
    steps.series.push_back(some);
    ground.series.push_back(bars);
  }
  const std::array both{steps, ground};
  page.charts(std::span(both).first(std::isnan(widest) ? 1 : 2));
  page.caption(fmt::format(
      "From a link O–A, B is the nearest to O of A’s links that lie farther out. In {} of the "
      "steps "
      "no such B is linked to O. Those have no distance and are drawn on a line at the top, so the "
      "gap between the two groups is no evidence by itself.{}",
      share_percent(1.0 * dichotomy.unlinked / (dichotomy.linked + dichotomy.unlinked)),
      std::isnan(dichotomy.p)
          ? ""
          : fmt::format(
                " Linked B lie {} km away on average and unlinked ones {} km; one-sided p: {}.",
                in_words(dichotomy.linked_metres / 1000),
                in_words(dichotomy.unlinked_metres / 1000), p_value(dichotomy.p))));
}

void add_quality(Page& page, const Manifold& manifold) {
  using Window = EmbeddingQuality::Window;
  const std::vector<Window>& windows = manifold.quality.windows;
  const std::vector<double> reach = collect(windows, &Window::distance);
  std::vector<PlanePoint> lengths;
  for (std::size_t node = 0; node < manifold.localities.size(); ++node) {
    for (const NearNode other : manifold.localities[node]) {
      lengths.push_back({other.distance, manifold.embedding.distance(node, other.node)});
    }
  }
  const std::vector<double>& stresses = manifold.embedding.stresses;
  const std::vector<std::uint32_t> steps = shown_of(stresses.size());
  page.heading("Quality");
  page.charts(
      std::array{Chart{"Topological",
                       "Embedded distance",
                       "Share",
                       {{.name = "Precision",
                         .x = reach,
                         .y = collect(windows, &Window::precision),
                         .colour = 1},
                        {.name = "Recall", .x = reach, .y = collect(windows, &Window::recall)}}},
                 Chart{"Metric",
                       "Given distance within a locality",
                       "Embedded distance",
                       {dots(lengths), diagonal(collect(lengths, &PlanePoint::x), "")}},
                 Chart{.title = "Stress",
                       .x_title = "Steps",
                       .y_title = "Stress",
                       .series = {{.x = {steps.begin(), steps.end()}, .y = pick(stresses, steps)}},
                       .from_zero = true}});
  page.caption(
      "Of the pairs within a distance, precision is the share that are local edges, and recall "
      "their share of all local edges. "
      "Topological quality is the height at which the two curves cross, and metric quality "
      "the correlation of the points. Either can be raised at the other’s cost.");
}

}  // namespace

std::vector<Row> sweep_rows(const FlowManifold& manifold) {
  std::vector<Row> rows{{"Dimensions", "tau", "Weighted pairs", "Stress", "Topological", "Metric"}};
  for (const SweptSetting& setting : manifold.sweep) {
    rows.push_back({grouped(setting.dimensions), fmt::to_string(setting.tau),
                    grouped(setting.weighted_pairs), in_words(setting.stress),
                    grouped(setting.topological_quality, 3), grouped(setting.metric_quality, 3)});
  }
  return rows;
}

Page embed_report(const EmbedStudy& study) {
  const FlowManifold& manifold = study.manifold;
  const Embedding& embedding = manifold.embedding;
  Page page(
      study.network ? "The manifold of a mobility network" : "An embedding of distances",
      fmt::format("{} nodes in {} dimensions", grouped(embedding.points()), embedding.dimensions));
  if (embedding.components > 1) {
    page.lead(
        fmt::format("The nodes fall into {} unconnected groups. Each is embedded by itself, and "
                    "the distances between them mean nothing.",
                    embedding.components));
  }
  page.tiles(std::array<Tile, 4>{{{grouped(manifold.quality.topological, 3), "topological quality"},
                                  {grouped(manifold.quality.metric, 3), "metric quality"},
                                  {grouped(embedding.relative_stress, 3), "relative stress"},
                                  {grouped(embedding.stresses.size() - 1.0), "steps"}}});
  add_maps(page, study);
  add_dichotomy(page, study);
  add_quality(page, manifold);
  if (manifold.sweep.size() > 1) {
    const std::vector<Row> rows = sweep_rows(manifold);
    page.table(rows[0], std::span(rows).subspan(1));
  }
  page.heading("Method");
  if (const std::optional<FlowNetwork>& network = study.network) {
    page.paragraph(
        fmt::format("As in “Defining the urban ‘local’ with low dimensional manifolds of human "
                    "mobility networks”. "
                    "Two linked nodes are {} ln(their strengths) − {} ln(their degrees) − ln(their "
                    "flow) + {:.3f} "
                    "apart, over {} links of {} or more. Shortest paths over local edges are "
                    "embedded where they "
                    "are short or keep clear of the boundary, which leaves {} pairs.",
                    network->eta, network->xi, network->constant, grouped(network->link_count),
                    network->min_flow, grouped(manifold.weighted_pairs)));
  }
  page.paragraph(
      "A locality is a node and its five nearest. SMACOF lowers the stress, the weighted sum "
      "of squared errors in the distances. Relative stress is the root of its share of the "
      "weighted squared distances.");
  return page;
}

}  // namespace cityties::report
