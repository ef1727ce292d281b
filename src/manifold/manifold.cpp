#include "cityties/manifold.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/refuse.hpp"
#include "core/vectors.hpp"
#include "graph/neighbours.hpp"
#include "manifold/tcie.hpp"
#include "smacof/matrix.hpp"
#include "smacof/scaling.hpp"
#include "statistics/averages.hpp"

namespace cityties {
namespace {

Manifold assessed(const Context& context, Embedding embedding, const graph::Graph& known) {
  Manifold manifold{.embedding = std::move(embedding)};
  for (const std::vector<graph::Arc>& arcs : known) {
    std::vector<NearNode>& nearest = manifold.localities.emplace_back(
        collect<NearNode>(arcs, [](graph::Arc arc) { return NearNode{arc.node, arc.length}; }));
    std::ranges::sort(nearest, is_nearer);
    nearest.resize(std::min(nearest.size(), locality_neighbours));
  }
  manifold.quality = embedding_quality(context, manifold.localities, manifold.embedding);
  return manifold;
}

double median_edge(const graph::Graph& graph) {
  std::vector<double> lengths;
  for (const std::vector<graph::Arc>& arcs : graph) {
    std::ranges::transform(arcs, std::back_inserter(lengths), &graph::Arc::length);
  }
  return median_of(lengths);
}

}  // namespace

Manifold embed_distances(const Context& context, const DistanceMatrix& matrix,
                         const SmacofOptions& options) {
  const CheckedMatrix checked(context, matrix);
  return assessed(context, smacof(context, checked, options), checked.nearest(locality_neighbours));
}

Manifold embed_distances(const Context& context, const DistanceList& list,
                         const SmacofOptions& options) {
  Embedding embedding = smacof(context, list, options);
  std::vector<graph::Edge> known;
  for (const WeightedPair& pair : list.pairs) {
    if (std::isfinite(pair.distance)) {
      known.push_back({pair.first, pair.second, pair.distance});
    }
  }
  return assessed(context, std::move(embedding), graph::make_undirected(list.points, known));
}

FlowManifold embed_flows(const Context& context, const FlowNetwork& network,
                         const ManifoldOptions& options) {
  std::set<std::size_t> dimensions(options.swept_dimensions.begin(),
                                   options.swept_dimensions.end());
  dimensions.insert(options.smacof.dimensions);
  std::ranges::for_each(dimensions, check_dimensions);
  std::set<double> taus;
  std::vector<double> asked = options.swept_taus;
  asked.push_back(options.tau);
  for (const double tau : asked) {
    if (!(tau >= 0)) {
      refuse("tau is {}. Give 0 or more, in median local edges.", tau);
    }
    taus.insert(tau);
  }
  if (!(options.boundary_share >= 0 && options.boundary_share <= 1)) {
    refuse("The boundary's share is {}. Give 0 to 1.", options.boundary_share);
  }
  if (network.links.empty() || !options.smacof.start.empty()) {
    refuse("embed_flows takes the result of flow_network, and finds its own start.");
  }

  const std::size_t nodes = network.links.size();
  FlowManifold manifold;
  manifold.localities = network.localities();
  manifold.on_boundary = find_boundary(context, network.links, options.boundary_share);
  const graph::Graph local = local_graph(manifold.localities);
  for (const std::size_t dimension : dimensions) {
    SmacofOptions solver = options.smacof;
    solver.dimensions = dimension;
    solver.start = transposed(geodesic_scaling(context, local, dimension), dimension);
    for (const double tau : taus) {
      const std::vector<WeightedPair> pairs =
          trusted_pairs(context, local, manifold.on_boundary, tau * median_edge(local));
      Embedding embedding = smacof(context, DistanceList{pairs, nodes}, solver);
      EmbeddingQuality quality = embedding_quality(context, manifold.localities, embedding);
      manifold.sweep.push_back(
          {dimension, tau, pairs.size(), embedding.stress(), quality.topological, quality.metric});
      if (dimension == options.smacof.dimensions && tau == options.tau) {
        manifold.embedding = std::move(embedding);
        manifold.quality = std::move(quality);
        manifold.weighted_pairs = pairs.size();
      }
    }
  }
  return manifold;
}

}  // namespace cityties
