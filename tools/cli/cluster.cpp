#include "cli/cluster.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <string_view>

#include "core/refuse.hpp"

namespace cityties::cli {
namespace {

/// What Open MPI's mpirun, MPICH's and Slurm's srun tell the processes they start.
bool launched_with_others() {
  constexpr std::array sizes{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
  return std::ranges::any_of(sizes, [](const char* name) {
    const char* size = std::getenv(name);
    return size != nullptr && std::string_view(size) != "1";
  });
}

}  // namespace

std::unique_ptr<Cluster> join_cluster() {
  if (!launched_with_others()) {
    return nullptr;
  }
  const std::filesystem::path module =
      std::filesystem::canonical("/proc/self/exe").parent_path() / "../lib/libcityties_mpi.so";
  void* library = dlopen(module.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* join = library != nullptr ? dlsym(library, "cityties_join_cluster") : nullptr;
  if (join == nullptr) {
    refuse(
        "Several processes were launched, but MPI cannot be loaded: {}. Build with MPI, or run "
        "one process.",
        dlerror());
  }
  std::unique_ptr<Cluster> cluster(reinterpret_cast<Cluster* (*)()>(join)());
  if (cluster->size() == 1) {
    refuse(
        "Several processes were launched, but they cannot see each other. Use the mpirun of the "
        "MPI that cityties was built with, or srun --mpi=pmix.");
  }
  return cluster;
}

}  // namespace cityties::cli
