#pragma once

// Testing whether an outbreak spreads evenly on the manifold of flows.

#include <optional>
#include <string>

#include "cityties/analysis/tables.hpp"
#include "cityties/network_files.hpp"
#include "cityties/spread.hpp"

namespace cityties::analysis {

struct SpreadRequest {
  Input flows{};
  Input nodes{};
  Input cases{};
  /// Pairs of nodes that touch. Without it, nodes touch if their Voronoi cells do.
  Input adjacency{};
  NetworkColumns columns{};
  std::string cases_column{};
  /// The id or name of the node where it began, and its coordinates if `nodes` has no row for it.
  std::string origin{};
  std::optional<PlanePoint> origin_at{};
};

struct SpreadStudy {
  NodeTable nodes{};
  Outbreak outbreak{};
  SpreadFit spread{};
};

SpreadStudy spread(const Context& context, const SpreadRequest& request);

/// positions, sectors and search.
Tables tables(const SpreadStudy& study);

}  // namespace cityties::analysis
