#include "cityties/analysis/embed.hpp"

#include <algorithm>

#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/formats/id_index.hpp"

namespace cityties::analysis {
namespace {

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

Manifold embed_matrix(const Context& context, const EmbedRequest& request, const Array& distances,
                      NodeTable& nodes) {
  const Array weights = request.weights.empty() ? distances : read_array(request.weights);
  if (nodes.file.empty()) {
    nodes.ids = collect<std::string>(indices_below(std::min(distances.rows, max_embedded_points)),
                                     [](std::size_t row) { return std::to_string(row); });
  }
  for (const auto& [array, file] :
       {std::pair(&distances, &request.distances), {&weights, &request.weights}}) {
    if (array->rows != nodes.ids.size() || array->columns != array->rows) {
      refuse("{} is {} by {}. Give a row and a column for each of the {} points.", file->string(),
             array->rows, array->columns, nodes.ids.size());
    }
  }
  note(context, fmt::format("Read the distances among {} points from {}.", distances.rows,
                            request.distances.string()));
  DistanceMatrix matrix{distances.values, distances.rows};
  if (!request.weights.empty()) {
    matrix.weights = weights.values;
  }
  return embed_distances(context, matrix, request.options.smacof);
}

void embed_given_distances(const Context& context, const EmbedRequest& request, EmbedStudy& study) {
  Manifold& manifold = study.manifold;
  try {
    if (const std::optional matrix = read_distance_matrix(
            context, request.distances, study.nodes, request.columns, !request.weights.empty())) {
      manifold = embed_matrix(context, request, *matrix, study.nodes);
    } else if (request.weights.empty()) {
      const std::vector<WeightedPair> pairs =
          read_distances(context, request.distances, study.nodes, request.columns);
      manifold = embed_distances(context, DistanceList{pairs, study.nodes.ids.size()},
                                 request.options.smacof);
    } else {
      refuse("`weights` goes with a square of distances. Give {} a column called weight instead.",
             request.distances.string());
    }
  } catch (const PairError& error) {
    refuse("{}: the pair of '{}' and '{}' {}", request.distances.string(),
           study.nodes.ids[error.origin], study.nodes.ids[error.destination], error.fault);
  }
}

/// Returns the ids of the nodes that have no link.
std::vector<std::string> embed_network(const Context& context, const EmbedRequest& request,
                                       EmbedStudy& study) {
  const std::vector<Flow> flows = read_flows(context, request.flows, study.nodes, request.columns);
  const FlowNetwork& network =
      study.network.emplace(flow_network(context, study.nodes.ids.size(), flows, request.network));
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
  study.manifold = embed_flows(context, network, request.options);
  return dropped;
}

}  // namespace

EmbedStudy embed(const Context& context, EmbedRequest request) {
  if (request.flows.empty() == request.distances.empty()) {
    refuse("Give either `flows` or `distances` to embed.");
  }
  SmacofOptions& solver = request.options.smacof;
  if (request.steps || request.tolerance || request.flows.empty()) {
    solver.steps = request.steps;
    solver.tolerance = request.tolerance.value_or(solver.tolerance);
  }
  if (!request.start.empty()) {
    solver.start = read_start(request.start, solver.dimensions);
  }

  EmbedStudy study{read_node_table(context, request.nodes, request.columns)};
  if (request.flows.empty()) {
    embed_given_distances(context, request, study);
  } else {
    study.dropped = embed_network(context, request, study);
  }
  if (const Embedding& embedding = study.manifold.embedding; embedding.components > 1) {
    warn(context,
         fmt::format("The nodes fall into {} unconnected groups, the largest of {}. Each is "
                     "embedded by itself, and the distances between them mean nothing.",
                     embedding.components, std::ranges::count(embedding.component, 0)));
  }
  return study;
}

}  // namespace cityties::analysis
