#pragma once

#include "cityties/network.hpp"
#include "graph/graph.hpp"

namespace cityties {

/// Converts a network to a graph. Refuses a link to a node that does not exist, or one whose time
/// is impossible.
graph::Graph graph_of(const Network& network);

inline double walking_seconds(double metres) {
  return metres * 3.6 / walking_km_per_hour;
}

}  // namespace cityties
