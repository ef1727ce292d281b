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
  /// Links whose flow, in both directions together, is less than this are dropped. The default is
  /// 5, or 0 if the flows look like shares because they have fractions and a median under 5.
  std::optional<double> min_flow{};
  /// The share of triangles that may break the triangle inequality.
  double broken_triangles = 1e-4;
};

/// A network whose links have lengths that shrink as their flows grow. A link's length is max(eta
/// ln(strengths) - xi ln(degrees) - ln(flow) + constant, 0.4587), where strengths and degrees are
/// the products of those of its two ends.
struct FlowNetwork {
  /// The input's nodes that have a link. Every other node index, here and in the results below,
  /// points into this list.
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

/// Builds the network. It adds up both directions and repeated pairs, and leaves out flows from a
/// node to itself.
FlowNetwork flow_network(const Context& context, std::size_t nodes, std::span<const Flow> flows,
                         const FlowOptions& options = {});

/// One step outwards from a link O-A, to the node B that is linked to A and nearest to O among
/// those farther than A.
struct OutwardStep {
  double to_a = 0;
  /// The distance from O to B, which is infinite where they are not linked.
  double to_b = 0;
  /// The distance on the ground from O to B, or its mean over all such B where none is linked to O.
  /// It is NaN without places.
  double metres = 0;
};

struct Dichotomy {
  std::uint64_t linked = 0;
  std::uint64_t unlinked = 0;
  double linked_metres = 0;
  double unlinked_metres = 0;
  /// The p-value of a one-sided pooled t-test that the B which are linked to O lie nearer to it.
  double p = 0;
  /// A sample of some thousands of the steps, taken evenly from all of them.
  std::vector<OutwardStep> sample{};
};

/// Tests whether a step outwards stays linked to its origin only while it is near on the ground.
/// `places` are those of the network's nodes, or empty.
Dichotomy test_dichotomy(const Context& context, const FlowNetwork& network, const Places& places);

/// Two measures of an embedding. Either can be made high at the other's cost, so they are reported
/// together.
struct EmbeddingQuality {
  /// If there are m local edges, this is the share of the m closest embedded pairs that are local
  /// edges.
  double topological = 0;
  /// Pearson's r between the given and the embedded distances, from each node to its locality.
  double metric = 0;

  /// Describes the pairs up to some distance apart: the share of them that are local edges, and the
  /// share of all local edges that they include.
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

/// Embeds distances by SMACOF and measures the quality, taking localities from the known distances.
Manifold embed_distances(const Context& context, const DistanceMatrix& matrix,
                         const SmacofOptions& options = {});
Manifold embed_distances(const Context& context, const DistanceList& list,
                         const SmacofOptions& options = {});

struct ManifoldOptions {
  SmacofOptions smacof{.steps = 250};
  /// Pairs that are at most this many median local edges apart get a weight of at least 0.3.
  double tau = 3;
  /// Two scores judge whether a node lies on the boundary. Each nominates this share of the nodes.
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
  /// The settings that were tried, including the main one, ordered by dimensions and then by tau.
  std::vector<SweptSetting> sweep{};
};

/// Embeds a network by topologically constrained isometric embedding (TCIE). This is SMACOF on the
/// shortest paths over local edges, trusting only paths that are short or keep clear of the
/// boundary.
FlowManifold embed_flows(const Context& context, const FlowNetwork& network,
                         const ManifoldOptions& options = {});

}  // namespace cityties
