#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string_view>

#include "cityties/context.hpp"
#include "core/fingerprint.hpp"
#include "core/host_device.hpp"

namespace cityties {

/// Work that goes row by row and leaves nothing but integer sums, which any split of the rows
/// therefore adds up to.
struct Pass {
  std::string_view task;
  std::uint32_t rows = 0;
  std::uint32_t most_rows_per_round = 0;
  std::span<std::uint64_t> sums;
  /// Adds all that the sums depend on. It may be slow, and is called only when needed.
  std::function<void(Fingerprint&)> identify;
  std::function<void(Range)> add_rows;
  /// Adds to the sums whatever add_rows has held back.
  std::function<void()> flush = [] {};

  [[nodiscard]] std::uint64_t fingerprint() const;
};

/// Goes in rounds of about a second. A round's rows are split among the cluster's processes, and
/// between rounds progress is told and checkpoints are saved. Returns the checkpoint file that it
/// used, if any.
std::filesystem::path run_pass(const Context& context, const Pass& pass);

}  // namespace cityties
