#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>

#include "cityties/context.hpp"
#include "runtime/pass.hpp"

namespace cityties {

/// Saves a pass's sums so far, so that an interrupted run can resume. The file is named after a
/// hash of the job, so no other job reads or replaces it. It holds 64-bit words in the machine's
/// byte order: the rows done, the sums, and a checksum.
class Checkpoint {
 public:
  Checkpoint(const Context& context, const Pass& pass) : context_(context), pass_(pass) {}

  /// Fills the sums from an earlier run, if there was one, and returns the rows it had done.
  std::uint32_t resume();

  [[nodiscard]] bool is_due() const;
  void save(std::uint32_t rows_done);

  /// Returns the file that was resumed from or saved, or an empty path.
  [[nodiscard]] const std::filesystem::path& file_used() const { return file_used_; }

 private:
  /// Returns the hash of the job. Hashing reads all the times, so it is put off until there is a
  /// file to read or write.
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
