#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "cityties/cluster.hpp"
#include "cityties/duration.hpp"

namespace cityties {

enum class Device : std::uint8_t {
  automatic,  ///< The GPU if there is one and the job is large enough to repay starting it.
  cpu,
  gpu,  ///< The GPU. It is an error if there is none.
};

/// Kinds of input that are most likely a mistake, and are refused unless they are accepted.
enum class Doubt : std::uint8_t {
  ids,      ///< Ids that may be one written in two ways, or labels that may be row numbers.
  totals,   ///< A row that may be the total of the others.
  places,   ///< A place at 0, 0, or one that a router moved far.
  one_way,  ///< Links or times that seem to be given in one direction only.
  times,    ///< Times that seem to be a marker, a length, or in another unit.
};

/// Says where an operation runs and what it may use. Every device and thread count gives the same
/// bits.
struct Context {
  Device device = Device::automatic;
  /// The number of threads. The default of 0 uses every core that this process may run on.
  int threads = 0;
  /// The host memory that a job may use. The default of 0 allows all that the machine, container or
  /// Slurm job has.
  std::size_t memory_bytes = 0;
  /// Repeats the work on the CPU, and throws DeviceError if the two results differ.
  bool verify = false;
  /// The processes that share each tie count, or null if this process works alone.
  Cluster* cluster = nullptr;
  /// The folder where a long tie count saves its progress and looks for an earlier run's. If it is
  /// empty, nothing is saved.
  std::filesystem::path checkpoint_folder{};
  Duration checkpoint_interval = std::chrono::minutes(1);
  /// Is called with the share of a named task that is done, from one thread at a time. It may throw
  /// to stop the job.
  std::function<void(std::string_view task, double done)> progress{};
  /// Is called with notes on what was read and assumed.
  std::function<void(std::string_view text)> note{};
  /// Is called with warnings that the user should read before trusting a result.
  std::function<void(std::string_view text)> warn{};
  /// Doubts of these kinds draw a warning instead of a refusal.
  std::vector<Doubt> accepted{};
};

/// Returns the reason why Device::gpu cannot be used here, or an empty string if it can.
std::string why_no_gpu();

std::string_view version();

}  // namespace cityties
