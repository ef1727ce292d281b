#pragma once

#include "cityties/network.hpp"
#include "paths/graph.hpp"

namespace cityties {

/// Refuses links between nodes that are not there, and times that cannot be.
paths::Graph graph_of(const Network& network);

}  // namespace cityties
