#include "cli/cluster.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <string_view>

#include "core/fingerprint.hpp"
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

/// Of all that decides a job's results and where they go. Processes may differ in their resources.
std::uint64_t fingerprint_of(const CommandLine& line) {
  constexpr std::array resources{"--device", "--threads", "--memory"};
  Fingerprint job;
  const std::vector<std::string>& words = line.words;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::size_t equals = words[i].find('=');
    if (std::ranges::count(resources, words[i].substr(0, equals)) == 0) {
      job.add_all(words[i]);
    } else if (equals == std::string::npos) {
      ++i;
    }
  }
  // Counts compare what they have read, so each machine may have its own copy. Other commands run
  // on the first process alone, so the same paths must be the same files.
  if (!line.job->command.is_shared) {
    job.add_all(std::filesystem::current_path().native());
  }
  return job.value();
}

void require_same_job(Cluster& cluster, std::uint64_t job) {
  std::vector<std::uint64_t> jobs(cluster.size());
  jobs[cluster.rank()] = job;
  cluster.sum(jobs);
  if (std::ranges::count(jobs, job) < cluster.size()) {
    refuse(
        "The {} processes were given different jobs, but would share one. Give them the same "
        "command in the same folder, or add --alone to each so that it runs by itself.",
        cluster.size());
  }
}

}  // namespace

std::unique_ptr<Cluster> join_cluster(const CommandLine& line) {
  if (line.alone || !launched_with_others()) {
    return nullptr;
  }
  const std::filesystem::path module =
      std::filesystem::canonical("/proc/self/exe").parent_path() / "../lib/libcityties_mpi.so";
  void* library = dlopen(module.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* join = library != nullptr ? dlsym(library, "cityties_join_cluster") : nullptr;
  if (join == nullptr) {
    refuse(
        "Several processes were launched, but MPI cannot be loaded: {}. Build with MPI, or add "
        "--alone if each has a job of its own.",
        dlerror());
  }
  std::unique_ptr<Cluster> cluster(reinterpret_cast<Cluster* (*)()>(join)());
  if (cluster->size() == 1) {
    refuse(
        "Several processes were launched, but they cannot see each other. Use the mpirun of the "
        "MPI that cityties was built with, or srun --mpi=pmix; or add --alone if each has a job of "
        "its own.");
  }
  require_same_job(*cluster, fingerprint_of(line));
  return cluster;
}

}  // namespace cityties::cli
