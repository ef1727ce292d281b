#pragma once

#include <cstdint>
#include <span>

namespace cityties {

/// Processes that share a job. Each makes the same calls on the same input, ranks its part of the
/// rows, and gets the whole result.
class Cluster {
 public:
  virtual ~Cluster() = default;

  [[nodiscard]] virtual int size() const = 0;
  [[nodiscard]] virtual int rank() const = 0;

  /// These count only the processes on this machine, which are dealt out among its GPUs.
  [[nodiscard]] virtual int local_size() const = 0;
  [[nodiscard]] virtual int local_rank() const = 0;

  /// Replaces each word with its sum over the processes, wrapping around.
  virtual void sum(std::span<std::uint64_t> words) = 0;
};

}  // namespace cityties
