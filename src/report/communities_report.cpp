// The paper's figures 1, 3 and 4 and its tables.

#include "report/communities_report.hpp"

#include <fmt/format.h>

#include <array>

#include "core/vectors.hpp"
#include "report/format.hpp"

namespace cityties::report {
namespace {

/// Three to a row, for the first two dozen cities.
template <class Draw>
void add_for_cities(Page& page, const CommunityStudy& study, const Draw& draw) {
  const std::vector<Chart> charts =
      collect<Chart>(indices_below(std::min<std::size_t>(study.cities.size(), 24)), draw);
  for (std::size_t first = 0; first < charts.size(); first += 3) {
    page.charts(std::span(charts).subspan(first, std::min<std::size_t>(3, charts.size() - first)));
  }
}

Chart envelope_chart(const CommunityStudy& study, std::size_t city) {
  const std::vector<Ensemble>& ensembles = study.envelopes[city];
  const auto line = [&](const std::string& name, Style style, double Ensemble::* value,
                        int colour) {
    return Series{.name = name,
                  .style = style,
                  .x = collect(ensembles, &Ensemble::nodes),
                  .y = collect(ensembles, value),
                  .colour = colour};
  };
  return {.title = "Built from " + study.cities[city].name,
          .x_title = "People",
          .y_title = "Modularity",
          .series = {line("Extremes", Style::dashed, &Ensemble::least, -1),
                     line("", Style::dashed, &Ensemble::most, -1),
                     line("95%", Style::line, &Ensemble::low, 4),
                     line("", Style::line, &Ensemble::high, 4),
                     line("Median", Style::line, &Ensemble::median, 0),
                     {.style = Style::points,
                      .x = collect(study.cities,
                                   [](const CityCommunities& one) { return one.members.size(); }),
                      .y = collect(study.cities, &CityCommunities::union_estimate),
                      .labels = collect<std::string>(study.cities, &CityCommunities::name),
                      .colour = 2},
                     {.style = Style::crosses,
                      .x = collect(study.targets, &TargetCity::nodes),
                      .y = collect(study.targets, &TargetCity::modularity),
                      .labels = collect<std::string>(study.targets, &TargetCity::name),
                      .colour = 1}}};
}

Chart splitting_chart(const CityCommunities& city) {
  const std::vector<double> counts =
      collect(indices_below(city.stages.size()), [](double i) { return i + 1; });
  const auto relative = [&](double SplitStage::* value) {
    return collect(city.stages,
                   [&](SplitStage stage) { return stage.*value / city.stages.back().*value; });
  };
  return {city.name,
          "Communities",
          "Share of the final value",
          {{.name = "Modularity",
            .style = Style::dashed,
            .x = counts,
            .y = relative(&SplitStage::modularity),
            .colour = 1},
           {.name = "Entropy", .x = counts, .y = relative(&SplitStage::entropy)}}};
}

void add_growth(Page& page, const Growth& growth) {
  using Size = Growth::Size;
  const auto line = [&](const std::string& name, Style style, double Size::* value, int colour) {
    return Series{.name = name,
                  .style = style,
                  .x = collect(growth.sizes, &Size::blocks),
                  .y = collect(growth.sizes, value),
                  .colour = colour};
  };
  page.heading("Cities grown from random blocks");
  page.charts(
      std::array{Chart{"Modularity as blocks are added",
                       "Blocks",
                       "Modularity",
                       {line("Equation 2.4", Style::line, &Size::predicted, 0),
                        line("Extremes of equation 2.2", Style::dashed, &Size::least, -1),
                        line("", Style::dashed, &Size::most, -1),
                        line("Partitioned afresh", Style::line, &Size::repartitioned, 1)}}});
  page.caption(fmt::format(
      "Each block is an Erdős–Rényi graph of {} people and about {} ties. A fresh partition "
      "scores far more than the estimate, by leaving the blocks whole.",
      growth.mean_block.nodes, grouped(growth.mean_block.ties)));
}

}  // namespace

std::vector<Row> city_rows(const CommunityStudy& study) {
  std::vector<Row> rows{{"City", "People", "Mean degree", "Variance", "Clustering", "Communities",
                         "Modularity", "Union estimate", "Difference"}};
  for (const CityCommunities& city : study.cities) {
    rows.push_back({city.name, grouped(city.members.size()), grouped(city.mean_degree, 3),
                    grouped(city.degree_variance, 2), grouped(city.clustering, 3),
                    grouped(city.blocks.size()), grouped(city.modularity, 4),
                    grouped(city.union_estimate, 4),
                    grouped(city.modularity - city.union_estimate, 3)});
  }
  return rows;
}

std::vector<Row> replication_rows(const CommunityStudy& study) {
  std::vector<Row> rows{{"Can replicate"}};
  std::ranges::transform(study.targets, std::back_inserter(rows[0]), &TargetCity::name);
  for (std::size_t city = 0; city < study.cities.size(); ++city) {
    Row& row = rows.emplace_back(1, study.cities[city].name);
    for (std::size_t target = 0; const Ensemble& ensemble : study.replicas[city]) {
      const double observed = study.targets[target++].modularity;
      const bool is_usual = ensemble.low <= observed && observed <= ensemble.high;
      row.emplace_back(is_usual ? "yes" : (ensemble.replicates(observed) ? "rarely" : "no"));
    }
  }
  return rows;
}

std::vector<Row> growth_rows(const Growth& growth) {
  std::vector<Row> rows{{"Random blocks", "Equation 2.4", "Equation 2.2", "Partitioned afresh"}};
  for (const Growth::Size& size : growth.sizes) {
    rows.push_back({grouped(size.blocks), grouped(size.predicted, 3), grouped(size.estimated, 3),
                    grouped(size.repartitioned, 3)});
  }
  return rows;
}

Page communities_report(const CommunityStudy& study, const Growth& growth) {
  Page page("Cities compared by their communities", "The giant component of each social network");
  if (!study.cities.empty()) {
    const std::vector<Row> cities = city_rows(study);
    page.table(cities[0], std::span(cities).subspan(1));
    page.heading("Who can replicate whom");
    const std::vector<Row> replication = replication_rows(study);
    page.table(replication[0], std::span(replication).subspan(1));
    page.caption(fmt::format(
        "Whether the modularity of a column’s city lies among {} virtual cities of its size, "
        "built from the row’s communities. “Rarely” is within their extremes, which the paper "
        "counts, but outside their middle 95%.",
        grouped(study.draws)));
    add_for_cities(page, study, [&](std::size_t city) { return envelope_chart(study, city); });
    page.caption("Crosses are the real cities’ modularities, and dots their own union estimates.");
    page.heading("As communities split");
    add_for_cities(page, study,
                   [&](std::size_t city) { return splitting_chart(study.cities[city]); });
  }
  add_growth(page, growth);
  page.heading("Method");
  page.paragraph(
      "As in “Comparison of social structures within cities of very different sizes”. Each "
      "community is cut out and partitioned again. A virtual city draws such blocks with "
      "replacement, and its union estimate is its modularity if every block keeps its own "
      "partition. That is not the best partition of the union, so the table sets two different "
      "quantities side by side. It also changes with the method of partition: the default is "
      "Leiden, and the paper’s tables match greedy merging.");
  return page;
}

}  // namespace cityties::report
