#pragma once

// The two steps of topologically constrained isometric embedding that come before SMACOF.

#include <vector>

#include "cityties/manifold.hpp"
#include "graph/graph.hpp"

namespace cityties {

/// The nodes that are in the top `share` by both of two scores of how one-sided their surroundings
/// are.
std::vector<bool> find_boundary(const Context& context, const Neighbours& links, double share);

/// Shortest paths over local edges. Weight 1 goes to a local edge, a path with no boundary node, or
/// one no longer than its ends' distances to the boundary; 0.3 to any other within `reach`.
std::vector<WeightedPair> trusted_pairs(const Context& context, const graph::Graph& local,
                                        const std::vector<bool>& on_boundary, double reach);

}  // namespace cityties
