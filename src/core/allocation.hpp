#pragma once

// What this process may really use, which in a container or a Slurm job is less than the machine
// has.

#include <cstddef>
#include <filesystem>

namespace cityties {

/// Shared by all the processes of a job on this machine.
struct Allocation {
  int cores = 1;
  std::size_t memory_bytes = 0;
};

/// The least of the machine's own, its control groups' limits, and Slurm's grant. Files are looked
/// for below `root`.
Allocation find_allocation(const std::filesystem::path& root = "/");

}  // namespace cityties
