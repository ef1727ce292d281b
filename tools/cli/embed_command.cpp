#include <algorithm>
#include <cmath>

#include "cli/commands.hpp"
#include "cli/sheets.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "io/formats/id_index.hpp"
#include "report/format.hpp"
#include "report/mobility_reports.hpp"

namespace cityties::cli {
namespace {

using report::EmbedStudy;

/// [point][dimension]
std::vector<double> read_start(const Input& file, std::size_t dimensions) {
  const Array array = read_array(file);
  if (array.columns != dimensions) {
    refuse("{} has {} columns, but there are {} dimensions. Set `dimensions` to match.",
           file.string(), array.columns, dimensions);
  }
  return std::visit(
      [&]<class T>(std::span<const T> values) -> std::vector<double> {
        if constexpr (std::is_same_v<T, Half>) {
          refuse("{} is float16. Convert it with astype('f4').", file.string());
        } else {
          return collect(indices_below(values.size()), [&](std::size_t i) {
            return values[array.column_major ? i % dimensions * array.rows + i / dimensions : i];
          });
        }
      },
      array.values);
}

Manifold embed_matrix(const Context& context, const EmbedArguments& arguments,
                      const Array& distances, NodeTable& nodes) {
  const Array weights = arguments.weights.empty() ? distances : read_array(arguments.weights);
  if (nodes.file.empty()) {
    nodes.ids = collect<std::string>(indices_below(std::min(distances.rows, max_embedded_points)),
                                     [](std::size_t row) { return std::to_string(row); });
  }
  for (const auto& [array, file] :
       {std::pair(&distances, &arguments.distances), {&weights, &arguments.weights}}) {
    if (array->rows != nodes.ids.size() || array->columns != array->rows) {
      refuse("{} is {} by {}. Give a row and a column for each of the {} points.", file->string(),
             array->rows, array->columns, nodes.ids.size());
    }
  }
  note(context, fmt::format("Read the distances among {} points from {}.", distances.rows,
                            arguments.distances.string()));
  DistanceMatrix matrix{distances.values, distances.rows};
  if (!arguments.weights.empty()) {
    matrix.weights = weights.values;
  }
  return embed_distances(context, matrix, arguments.options.smacof);
}

void embed_given_distances(const Context& context, const EmbedArguments& arguments,
                           EmbedStudy& study) {
  Manifold& manifold = study.manifold;
  try {
    if (const std::optional matrix =
            read_distance_matrix(context, arguments.distances, study.nodes, arguments.columns)) {
      manifold = embed_matrix(context, arguments, *matrix, study.nodes);
    } else if (arguments.weights.empty()) {
      const std::vector<WeightedPair> pairs =
          read_distances(context, arguments.distances, study.nodes, arguments.columns);
      manifold = embed_distances(context, DistanceList{pairs, study.nodes.ids.size()},
                                 arguments.options.smacof);
    } else {
      refuse("`weights` goes with a square of distances. Give {} a column called weight instead.",
             arguments.distances.string());
    }
  } catch (const PairError& error) {
    refuse("{}: the pair of '{}' and '{}' {}", arguments.distances.string(),
           study.nodes.ids[error.origin], study.nodes.ids[error.destination], error.fault);
  }
}

/// Returns the ids of the nodes that have no link.
std::vector<std::string> embed_network(const Context& context, const EmbedArguments& arguments,
                                       EmbedStudy& study) {
  const std::vector<Flow> flows =
      read_flows(context, arguments.flows, study.nodes, arguments.columns);
  const FlowNetwork& network = study.network.emplace(
      flow_network(context, study.nodes.ids.size(), flows, arguments.network));
  std::vector<std::uint32_t> unlinked;
  std::ranges::set_difference(indices_below(study.nodes.ids.size()), network.nodes,
                              std::back_inserter(unlinked));
  std::vector<std::string> dropped = pick(study.nodes.ids, unlinked);
  note(context, fmt::format("{} links carry {} or more, both ways together.{}", network.link_count,
                            network.min_flow,
                            dropped.empty() ? ""
                                            : fmt::format(" Nodes with none are left out: {}.",
                                                          io::quote_some(dropped))));
  study.nodes = study.nodes.select(network.nodes);
  study.dichotomy = test_dichotomy(context, network, study.nodes.places);
  study.manifold = embed_flows(context, network, arguments.options);
  return dropped;
}

DataTable coordinate_sheet(const EmbedStudy& study) {
  const Embedding& embedding = study.manifold.embedding;
  DataTable sheet = node_sheet(study.nodes);
  for (std::size_t k = 0; k < embedding.dimensions; ++k) {
    sheet.add(fmt::format("z{}", k + 1), embedding.axis(k));
  }
  sheet.add("component",
            collect(embedding.component, [](double component) { return component + 1; }));
  if (const std::vector<bool>& boundary = study.manifold.on_boundary; !boundary.empty()) {
    sheet.add("boundary", std::vector<double>(boundary.begin(), boundary.end()));
  }
  return sheet;
}

DataTable locality_sheet(const EmbedStudy& study) {
  DataTable sheet{{{"id"}, {"neighbour"}, {"distance"}, {"embedded_distance"}}};
  for (std::size_t node = 0; node < study.nodes.ids.size(); ++node) {
    for (const NearNode other : study.manifold.localities[node]) {
      sheet.columns[0].texts.push_back(study.nodes.ids[node]);
      sheet.columns[1].texts.push_back(study.nodes.ids[other.node]);
      sheet.columns[2].numbers.push_back(other.distance);
      sheet.columns[3].numbers.push_back(study.manifold.embedding.distance(node, other.node));
    }
  }
  return sheet;
}

DataTable stress_sheet(const EmbedStudy& study) {
  const std::vector<double>& stresses = study.manifold.embedding.stresses;
  return {{{"step", {}, collect(indices_below(stresses.size()), std::identity())},
           {"stress", {}, stresses}}};
}

DataTable sweep_sheet(const EmbedStudy& study) {
  const std::vector<SweptSetting>& sweep = study.manifold.sweep;
  return {{{"dimensions", {}, collect(sweep, &SweptSetting::dimensions)},
           {"tau", {}, collect(sweep, &SweptSetting::tau)},
           {"weighted_pairs", {}, collect(sweep, &SweptSetting::weighted_pairs)},
           {"stress", {}, collect(sweep, &SweptSetting::stress)},
           {"topological_quality", {}, collect(sweep, &SweptSetting::topological_quality)},
           {"metric_quality", {}, collect(sweep, &SweptSetting::metric_quality)}}};
}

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
                    {"sweep", to_json(sweep_sheet(study))}});
  }
  return summary;
}

std::string table_of(const EmbedStudy& study) {
  const FlowManifold& manifold = study.manifold;
  const Embedding& embedding = manifold.embedding;
  const std::string main =
      aligned({{"nodes", report::grouped(embedding.points())},
               {"dimensions", report::grouped(embedding.dimensions)},
               {"steps", report::grouped(embedding.stresses.size() - 1.0)},
               {"stress", fmt::format("{:.6g}", embedding.stress())},
               {"topological quality", report::grouped(manifold.quality.topological, 3)},
               {"metric quality", report::grouped(manifold.quality.metric, 3)}});
  return manifold.sweep.size() > 1 ? main + '\n' + aligned(report::sweep_rows(manifold)) : main;
}

}  // namespace

void run_command(const CommonArguments& common, EmbedArguments arguments) {
  if (arguments.flows.empty() && arguments.distances.empty()) {
    refuse("There is nothing to embed. Give `flows` or `distances`.");
  }
  Run run(common, "embed", arguments.inputs());
  if (!run.leads()) {
    return;
  }
  run.claim_folder({"coordinates.csv", "localities.csv", "stress.csv", "sweep.csv", "report.html"});
  SmacofOptions& solver = arguments.options.smacof;
  if (arguments.steps || arguments.tolerance || arguments.flows.empty()) {
    solver.steps = arguments.steps;
    solver.tolerance = arguments.tolerance.value_or(solver.tolerance);
  }
  if (!arguments.start.empty()) {
    solver.start = read_start(arguments.start, solver.dimensions);
  }

  const auto study = std::make_shared<EmbedStudy>(
      read_node_table(run.context(), arguments.nodes, arguments.columns));
  std::vector<std::string> dropped;
  if (arguments.flows.empty()) {
    embed_given_distances(run.context(), arguments, *study);
  } else {
    dropped = embed_network(run.context(), arguments, *study);
    run.offer("sweep.csv", study, sweep_sheet);
  }
  if (const Embedding& embedding = study->manifold.embedding; embedding.components > 1) {
    warn(run.context(),
         fmt::format("The nodes fall into {} unconnected groups, the largest of {}. Each is "
                     "embedded by itself, and the distances between them mean nothing.",
                     embedding.components, std::ranges::count(embedding.component, 0)));
  }
  run.offer("coordinates.csv", study, coordinate_sheet);
  run.offer("localities.csv", study, locality_sheet);
  run.offer("stress.csv", study, stress_sheet);
  run.offer(study, report::embed_report);
  Json summary = summary_of(*study);
  summary["dropped"] = dropped;
  run.finish(summary, table_of(*study));
}

}  // namespace cityties::cli
