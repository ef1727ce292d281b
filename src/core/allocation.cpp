#include "core/allocation.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

#include "core/text.hpp"

namespace cityties {
namespace {

namespace fs = std::filesystem;

/// A limit is a number above 0. Anything else, such as "max" or -1, means that there is none.
double as_limit(const std::string& text) {
  const double number = std::strtod(text.c_str(), nullptr);
  return number > 0 ? number : HUGE_VAL;
}

double limit_in_environment(const char* name) {
  const char* text = std::getenv(name);
  return as_limit(text != nullptr ? text : "");
}

/// Returns the first two words of a file. A word that is missing is empty.
std::pair<std::string, std::string> words_in(const fs::path& file) {
  std::pair<std::string, std::string> words;
  std::ifstream(file) >> words.first >> words.second;
  return words;
}

/// Returns the folders of this process's control groups and of all those above them, whose limits
/// also apply. Each line of the kernel's list is "number:controllers:path", with no controllers in
/// version 2.
std::vector<fs::path> control_group_folders(const fs::path& root) {
  std::vector<fs::path> folders;
  std::ifstream list(root / "proc/self/cgroup");
  for (std::string line; std::getline(list, line);) {
    const std::vector<std::string_view> fields = split(line, ':');
    const bool has_limits = fields.size() >= 3 && (fields[1].empty() || fields[1] == "memory" ||
                                                   fields[1].starts_with("cpu"));
    if (has_limits) {
      folders.push_back(root / "sys/fs/cgroup" / fields[1]);
      for (const fs::path& step : fs::path(fields[2]).relative_path()) {
        folders.push_back(folders.back() / step);
      }
    }
  }
  return folders;
}

/// Converts a control group's CPU limit to cores. It may run for `quota` microseconds in each
/// `period`.
double cores_from(const std::string& quota, const std::string& period) {
  return period.empty() ? HUGE_VAL : std::ceil(as_limit(quota) / as_limit(period));
}

}  // namespace

Allocation find_allocation(const fs::path& root) {
  constexpr double mebibyte = 1 << 20;
  const double granted_cores = limit_in_environment("SLURM_CPUS_ON_NODE");
  double cores = std::min<double>(sysconf(_SC_NPROCESSORS_ONLN), granted_cores);
  double bytes = std::min({1.0 * sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
                           mebibyte * limit_in_environment("SLURM_MEM_PER_NODE"),
                           mebibyte * limit_in_environment("SLURM_MEM_PER_CPU") * granted_cores});
  for (const fs::path& folder : control_group_folders(root)) {
    const auto [quota, period] = words_in(folder / "cpu.max");
    cores = std::min({cores, cores_from(quota, period),
                      cores_from(words_in(folder / "cpu.cfs_quota_us").first,
                                 words_in(folder / "cpu.cfs_period_us").first)});
    bytes = std::min({bytes, as_limit(words_in(folder / "memory.max").first),
                      as_limit(words_in(folder / "memory.limit_in_bytes").first)});
  }
  return {std::max(1, static_cast<int>(cores)), static_cast<std::size_t>(bytes)};
}

}  // namespace cityties
