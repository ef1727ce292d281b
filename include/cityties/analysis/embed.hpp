#pragma once

// Embedding a network of flows, or any distances, by SMACOF.

#include <optional>
#include <string>
#include <vector>

#include "cityties/analysis/tables.hpp"
#include "cityties/network_files.hpp"

namespace cityties::analysis {

/// Give either `flows` or `distances`.
struct EmbedRequest {
  Input flows{};
  Input distances{};
  /// Arrays that go with the distances.
  Input weights{};
  Input start{};
  Input nodes{};
  NetworkColumns columns{};
  FlowOptions network{};
  ManifoldOptions options{};
  /// With neither of these, flows take the steps in `options`, and distances run to its tolerance.
  std::optional<std::size_t> steps{};
  std::optional<double> tolerance{};
};

struct EmbedStudy {
  NodeTable nodes{};
  /// For distances that were given, only the members of its base class are filled.
  FlowManifold manifold{};
  std::optional<FlowNetwork> network{};
  Dichotomy dichotomy{};
  /// The ids of nodes that were left out, as they have no link.
  std::vector<std::string> dropped{};
};

EmbedStudy embed(const Context& context, EmbedRequest request);

/// coordinates, localities and stress; for flows, sweep too.
Tables tables(const EmbedStudy& study);

}  // namespace cityties::analysis
