#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>

#include "cityties/context.hpp"
#include "runtime/pass.hpp"

namespace cityties {

/// A pass's sums so far, in a file named after its job, so that no other job reads or replaces it.
/// The file is 64-bit words in the machine's byte order: the rows done, the sums, and a checksum.
class Checkpoint {
 public:
  Checkpoint(const Context& context, const Pass& pass) : context_(context), pass_(pass) {}

  /// Fills the sums from an earlier run, if there was one, and returns the rows it had done.
  std::uint32_t resume();

  [[nodiscard]] bool is_due() const;
  void save(std::uint32_t rows_done);

  /// The file that was resumed from or saved, if any.
  [[nodiscard]] const std::filesystem::path& file_used() const { return file_used_; }

 private:
  /// Reads all the times, so it is worked out only if there is a file to read or write.
  std::uint64_t job();
  std::filesystem::path file();
  std::uint64_t checksum(std::uint64_t rows_done);

  const Context& context_;
  const Pass& pass_;
  std::optional<std::uint64_t> job_;
  std::filesystem::path file_used_;
  std::chrono::steady_clock::time_point last_saved_ = std::chrono::steady_clock::now();
};

}  // namespace cityties
