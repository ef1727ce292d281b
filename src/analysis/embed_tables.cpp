#include <fmt/format.h>

#include "analysis/table_parts.hpp"
#include "cityties/analysis/embed.hpp"

namespace cityties::analysis {
namespace {

DataTable coordinate_table(const EmbedStudy& study) {
  const Embedding& embedding = study.manifold.embedding;
  DataTable table = node_table(study.nodes);
  for (std::size_t k = 0; k < embedding.dimensions; ++k) {
    table.add(fmt::format("z{}", k + 1), embedding.axis(k));
  }
  table.add("component",
            collect(embedding.component, [](double component) { return component + 1; }));
  if (const std::vector<bool>& boundary = study.manifold.on_boundary; !boundary.empty()) {
    table.add("boundary", std::vector<double>(boundary.begin(), boundary.end()));
  }
  return table;
}

DataTable locality_table(const EmbedStudy& study) {
  DataTable table{{{"id"}, {"neighbour"}, {"distance"}, {"embedded_distance"}}};
  table.columns[0].sources = table.columns[1].sources = study.nodes.id_sources;
  for (std::size_t node = 0; node < study.nodes.ids.size(); ++node) {
    for (const NearNode other : study.manifold.localities[node]) {
      table.columns[0].texts.push_back(study.nodes.ids[node]);
      table.columns[1].texts.push_back(study.nodes.ids[other.node]);
      table.columns[2].numbers.push_back(other.distance);
      table.columns[3].numbers.push_back(study.manifold.embedding.distance(node, other.node));
    }
  }
  return table;
}

DataTable stress_table(const EmbedStudy& study) {
  const std::vector<double>& stresses = study.manifold.embedding.stresses;
  return {{{"step", {}, collect(indices_below(stresses.size()), std::identity())},
           {"stress", {}, stresses}}};
}

DataTable sweep_table(const EmbedStudy& study) {
  const std::vector<SweptSetting>& sweep = study.manifold.sweep;
  return {{{"dimensions", {}, collect(sweep, &SweptSetting::dimensions)},
           {"tau", {}, collect(sweep, &SweptSetting::tau)},
           {"weighted_pairs", {}, collect(sweep, &SweptSetting::weighted_pairs)},
           {"stress", {}, collect(sweep, &SweptSetting::stress)},
           {"topological_quality", {}, collect(sweep, &SweptSetting::topological_quality)},
           {"metric_quality", {}, collect(sweep, &SweptSetting::metric_quality)}}};
}

}  // namespace

Tables tables(const EmbedStudy& study) {
  Tables all{{"coordinates", [&] { return coordinate_table(study); }},
             {"localities", [&] { return locality_table(study); }},
             {"stress", [&] { return stress_table(study); }}};
  if (study.network) {
    all["sweep"] = [&] { return sweep_table(study); };
  }
  return all;
}

}  // namespace cityties::analysis
