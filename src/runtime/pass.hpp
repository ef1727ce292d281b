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

/// A job that visits each row of a matrix once and produces only integer sums. The rows can
/// therefore be split among processes, or between runs, and the parts add up to the same bits.
struct Pass {
  std::string_view task;
  std::uint32_t rows = 0;
  std::uint32_t most_rows_per_round = 0;
  std::span<std::uint64_t> sums;
  /// Adds to the fingerprint everything that the sums depend on. It may be slow, and is called only
  /// when needed.
  std::function<void(Fingerprint&)> identify;
  std::function<void(Range)> add_rows;
  /// Adds to the sums whatever add_rows has held back, such as results that are still on a GPU.
  std::function<void()> flush = [] {};

  [[nodiscard]] std::uint64_t fingerprint() const;
};

/// Runs a pass in rounds of about a second. Each round's rows are split among the cluster's
/// processes. Between rounds it reports progress and saves checkpoints. Returns the checkpoint file
/// that it used, if any.
std::filesystem::path run_pass(const Context& context, const Pass& pass);

}  // namespace cityties
