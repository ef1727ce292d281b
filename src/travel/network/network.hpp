#pragma once

#include "cityties/network.hpp"
#include "graph/graph.hpp"

namespace cityties {

/// Refuses links between nodes that are not there, and times that cannot be.
graph::Graph graph_of(const Network& network);

inline double walking_seconds(double metres) {
  return metres * 3.6 / walking_km_per_hour;
}

}  // namespace cityties
