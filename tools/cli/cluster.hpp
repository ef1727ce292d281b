#pragma once

#include <memory>

#include "cityties/cluster.hpp"
#include "cli/command_line.hpp"

namespace cityties::cli {

/// Null unless an MPI launcher started several of us, and --alone was not given. Refuses if they
/// were not all given the same job.
std::unique_ptr<Cluster> join_cluster(const CommandLine& line);

}  // namespace cityties::cli
