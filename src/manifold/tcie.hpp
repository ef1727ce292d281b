#pragma once

// The two steps of topologically constrained isometric embedding that come before SMACOF.

#include <vector>

#include "cityties/manifold.hpp"
#include "graph/graph.hpp"

namespace cityties {

/// Marks the nodes on the network's boundary. Two scores measure how one-sided a node's
/// surroundings are, and it must be in the top `share` by both.
std::vector<bool> find_boundary(const Context& context, const Neighbours& links, double share);

/// Returns the pairs whose shortest path over local edges can be trusted as a distance. A local
/// edge, a path with no boundary node, and a path no longer than its ends' distances to the
/// boundary get weight 1. Any other path within `reach` gets 0.3.
std::vector<WeightedPair> trusted_pairs(const Context& context, const graph::Graph& local,
                                        const std::vector<bool>& on_boundary, double reach);

}  // namespace cityties
