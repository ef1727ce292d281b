#include <fmt/format.h>

#include <algorithm>

#include "report/format.hpp"
#include "report/mobility_reports.hpp"
#include "report/summaries/parts.hpp"

namespace cityties::report {
namespace {

Json summary_of(const EmbedStudy& study) {
  const FlowManifold& manifold = study.manifold;
  const Embedding& embedding = manifold.embedding;
  Json summary{{"device", name_of(embedding.device)},
               {"nodes", embedding.points()},
               {"dimensions", embedding.dimensions},
               {"steps", embedding.stresses.size() - 1},
               {"stress", embedding.stress()},
               {"relative_stress", embedding.relative_stress},
               {"topological_quality", manifold.quality.topological},
               {"metric_quality", manifold.quality.metric},
               {"components", embedding.components}};
  if (const std::optional<FlowNetwork>& network = study.network) {
    const Dichotomy& dichotomy = study.dichotomy;
    summary.update({{"links", network->link_count},
                    {"min_flow", network->min_flow},
                    {"eta", network->eta},
                    {"xi", network->xi},
                    {"constant", network->constant},
                    {"triangles", network->triangles},
                    {"boundary_nodes", std::ranges::count(manifold.on_boundary, true)},
                    {"weighted_pairs", manifold.weighted_pairs},
                    {"dichotomy",
                     {{"linked", dichotomy.linked},
                      {"unlinked", dichotomy.unlinked},
                      {"linked_km", dichotomy.linked_metres / 1000},
                      {"unlinked_km", dichotomy.unlinked_metres / 1000},
                      {"p", dichotomy.p}}},
                    {"sweep", rows_json(analysis::tables(study), "sweep")}});
  }
  summary["dropped"] = study.dropped;
  return summary;
}

std::string text_of(const EmbedStudy& study) {
  const FlowManifold& manifold = study.manifold;
  const Embedding& embedding = manifold.embedding;
  const std::string main =
      aligned({{"nodes", grouped(embedding.points())},
               {"dimensions", grouped(embedding.dimensions)},
               {"steps", grouped(embedding.stresses.size() - 1.0)},
               {"stress", fmt::format("{:.6g}", embedding.stress())},
               {"topological quality", grouped(manifold.quality.topological, 3)},
               {"metric quality", grouped(manifold.quality.metric, 3)}});
  return manifold.sweep.size() > 1 ? main + '\n' + aligned(sweep_rows(manifold)) : main;
}

}  // namespace

Report::Report(analysis::EmbedStudy study) {
  const auto contents = std::make_shared<Contents>("embed", embed_files());
  const EmbedStudy& kept = contents->keep(std::move(study));
  contents->summary = summary_of(kept);
  contents->text = text_of(kept);
  contents->page = [&kept](const Context&) { return embed_report(kept); };
  contents_ = contents;
}

}  // namespace cityties::report
