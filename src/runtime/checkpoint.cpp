#include "runtime/checkpoint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <system_error>

#include "core/fingerprint.hpp"
#include "core/resources.hpp"

namespace cityties {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view prefix = "checkpoint-";

bool holds_checkpoints(const fs::path& folder) {
  std::error_code unreadable;
  return std::ranges::any_of(fs::directory_iterator(folder, unreadable), [](const auto& entry) {
    return entry.path().filename().string().starts_with(prefix);
  });
}

}  // namespace

std::uint64_t Checkpoint::job() {
  if (!job_) {
    job_ = pass_.fingerprint();
  }
  return *job_;
}

fs::path Checkpoint::file() {
  return context_.checkpoint_folder / fmt::format("{}{:016x}", prefix, job());
}

std::uint64_t Checkpoint::checksum(std::uint64_t rows_done) {
  Fingerprint fingerprint;
  fingerprint.add_all(std::array{job(), rows_done}, pass_.sums);
  return fingerprint.value();
}

std::uint32_t Checkpoint::resume() {
  if (context_.checkpoint_folder.empty() || !holds_checkpoints(context_.checkpoint_folder) ||
      !fs::exists(file())) {
    return 0;
  }
  file_used_ = file();
  std::uint64_t rows_done = 0;
  std::uint64_t stored_checksum = 0;
  std::ifstream stream(file(), std::ios::binary);
  for (const std::span<std::uint64_t> words :
       {std::span(&rows_done, 1), pass_.sums, std::span(&stored_checksum, 1)}) {
    stream.read(reinterpret_cast<char*>(words.data()), words.size_bytes());
  }
  if (!stream || stored_checksum != checksum(rows_done) || rows_done > pass_.rows) {
    std::ranges::fill(pass_.sums, 0);
    note(context_, fmt::format("{} is damaged, so the count starts again.", file().string()));
    return 0;
  }
  note(context_, fmt::format("Resuming from {}, with {} of {} rows done.", file().string(),
                             rows_done, pass_.rows));
  return static_cast<std::uint32_t>(rows_done);
}

bool Checkpoint::is_due() const {
  return !context_.checkpoint_folder.empty() &&
         std::chrono::steady_clock::now() - last_saved_ >= context_.checkpoint_interval;
}

void Checkpoint::save(std::uint32_t rows_done) {
  const fs::path unfinished = file().concat(".partial");
  std::uint64_t rows = rows_done;
  std::uint64_t sum = checksum(rows);
  std::ofstream stream(unfinished, std::ios::binary);
  for (const std::span<std::uint64_t> words :
       {std::span(&rows, 1), pass_.sums, std::span(&sum, 1)}) {
    stream.write(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  }
  stream.close();
  if (stream) {
    fs::rename(unfinished, file());
    file_used_ = file();
  } else {
    // A failed save does not harm the count itself, and the disk may have room again by the time it
    // ends.
    std::error_code ignored;
    fs::remove(unfinished, ignored);
    warn(context_, fmt::format("{} could not be written. Check the disk.", file().string()));
  }
  last_saved_ = std::chrono::steady_clock::now();
}

}  // namespace cityties
