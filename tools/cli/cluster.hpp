#pragma once

#include <memory>

#include "cityties/cluster.hpp"

namespace cityties::cli {

/// Null unless an MPI launcher started several of us.
std::unique_ptr<Cluster> join_cluster();

}  // namespace cityties::cli
