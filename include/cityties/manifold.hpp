#pragma once

// Embeds a network of flows, as in "Defining the urban 'local' with low dimensional manifolds of
// human mobility networks".

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "cityties/context.hpp"
#include "cityties/neighbours.hpp"
#include "cityties/places.hpp"
#include "cityties/smacof.hpp"

namespace cityties {

/// A locality is a node and this many of its nearest.
inline constexpr std::size_t locality_neighbours = 5;

struct Flow {
  std::uint32_t origin = 0;
  std::uint32_t destination = 0;
  double amount = 0;
};

struct FlowOptions {
  /// Links with less, both ways together, are dropped. By default it is 5, but 0 for shares: flows
  /// that have fractions, and whose median link is under 5.
  std::optional<double> min_flow{};
  /// The share of triangles that may break the triangle inequality.
  double broken_triangles = 1e-4;
};

/// Linked nodes are max(eta ln(strengths) - xi ln(degrees) - ln(flow) + constant, 0.4587) apart,
/// with the two ends' strengths and degrees multiplied.
struct FlowNetwork {
  /// Those of the input's nodes that have a link. All else here and below counts among these.
  std::vector<std::uint32_t> nodes{};
  Neighbours links{};
  std::size_t link_count = 0;
  std::uint64_t triangles = 0;
  double min_flow = 0;
  double eta = 0;
  double xi = 0;
  double constant = 0;

  [[nodiscard]] Neighbours localities() const;
};

/// Adds up both directions and repeated pairs, and leaves out flows from a node to itself.
FlowNetwork flow_network(const Context& context, std::size_t nodes, std::span<const Flow> flows,
                         const FlowOptions& options = {});

/// One step outwards from a link O-A, to the node B that is linked to A and nearest to O among
/// those farther than A.
struct OutwardStep {
  double to_a = 0;
  /// Infinite where B is not linked to O.
  double to_b = 0;
  /// From O to B, or the mean over all such B where none is linked. NaN without places.
  double metres = 0;
};

struct Dichotomy {
  std::uint64_t linked = 0;
  std::uint64_t unlinked = 0;
  double linked_metres = 0;
  double unlinked_metres = 0;
  /// Of a one-sided pooled t-test that linked B lie nearer.
  double p = 0;
  /// Some thousands of the steps, spread evenly.
  std::vector<OutwardStep> sample{};
};

/// `places` are those of the network's nodes, or empty.
Dichotomy test_dichotomy(const Context& context, const FlowNetwork& network, const Places& places);

/// Either can be made high at the other's cost, so they come together.
struct EmbeddingQuality {
  /// With m local edges, the share of the m closest embedded pairs that are local.
  double topological = 0;
  /// Pearson's r between given and embedded distances, from each node to its locality.
  double metric = 0;

  /// Of the pairs up to some distance apart: the share that are local, and their share of all
  /// local edges.
  struct Window {
    double distance = 0;
    double precision = 0;
    double recall = 0;
  };
  std::vector<Window> windows{};
};

EmbeddingQuality embedding_quality(const Context& context, const Neighbours& localities,
                                   const Embedding& embedding);

struct Manifold {
  Embedding embedding{};
  EmbeddingQuality quality{};
  Neighbours localities{};
};

/// smacof, with localities taken from the known distances, and the quality.
Manifold embed_distances(const Context& context, const DistanceMatrix& matrix,
                         const SmacofOptions& options = {});
Manifold embed_distances(const Context& context, const DistanceList& list,
                         const SmacofOptions& options = {});

struct ManifoldOptions {
  SmacofOptions smacof{.steps = 250};
  /// Pairs within this many median local edges get a weight of 0.3 at least.
  double tau = 3;
  /// The share of nodes that each of the two boundary scores puts forward.
  double boundary_share = 0.9;
  /// Further values to try. Every dimension is tried with every tau.
  std::vector<std::size_t> swept_dimensions{};
  std::vector<double> swept_taus{};
};

struct SweptSetting {
  std::size_t dimensions = 0;
  double tau = 0;
  std::size_t weighted_pairs = 0;
  double stress = 0;
  double topological_quality = 0;
  double metric_quality = 0;
};

struct FlowManifold : Manifold {
  std::vector<bool> on_boundary{};
  std::size_t weighted_pairs = 0;
  /// By dimensions and then tau, the main setting among them.
  std::vector<SweptSetting> sweep{};
};

/// Topologically constrained isometric embedding: SMACOF on shortest paths over local edges,
/// trusting those that keep clear of the boundary or are short.
FlowManifold embed_flows(const Context& context, const FlowNetwork& network,
                         const ManifoldOptions& options = {});

}  // namespace cityties
