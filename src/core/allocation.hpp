#pragma once

// Finds the cores and memory that this process may use. In a container or a Slurm job, that is less
// than the machine has.

#include <cstddef>
#include <filesystem>

namespace cityties {

/// The cores and memory that all the processes of a job on this machine share.
struct Allocation {
  int cores = 1;
  std::size_t memory_bytes = 0;
};

/// Returns the least of what the machine has, what its control groups allow, and what Slurm
/// granted. The system's files are looked for below `root`.
Allocation find_allocation(const std::filesystem::path& root = "/");

}  // namespace cityties
