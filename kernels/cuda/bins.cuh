#pragma once

#include <cstdint>
#include <optional>

#include "common/ranking.hpp"
#include "cuda/runtime.cuh"

namespace cityties::cuda {

/// The most origins that one block ranks by counting.
inline constexpr std::uint32_t max_block_rows = 8;

/// Says how a block lays out its rows' bins in shared memory. The bins are those of
/// RankingJob::coarse_bins.
struct Bins {
  std::uint32_t valued;
  std::uint32_t count;
  std::uint32_t last_tick;
  /// Each bin is kept in this many 8-byte copies, a power of two. Lanes use different copies, so
  /// that a warp is not held up when many destinations have the same time or fall in the same
  /// memory bank.
  std::uint32_t copies;
  std::uint32_t block_rows;
  /// Whether the people of a row can overflow 32 bits, the width of shared memory's native atomics.
  bool wide;
  /// The bin of each tick.
  const std::uint16_t* coarse_bin;
  /// For each bin, the limit that ends with it, or -1 if none does.
  const std::int32_t* limit_of;
  /// The band of each bin.
  const std::uint8_t* band_of;

  [[nodiscard]] __device__ std::uint32_t bin_of(std::uint32_t tick) const {
    return tick < valued ? tick : coarse_bin[tick];
  }
};

/// Owns the tables that Bins points to.
class BinTables {
 public:
  /// Builds the tables, or returns nothing if not even one row's bins fit in shared memory.
  static std::optional<BinTables> make(const RankingJob& job, const Stream& stream);

  [[nodiscard]] const Bins& bins() const { return bins_; }

 private:
  Bins bins_{};
  DeviceArray<std::uint16_t> coarse_bin_;
  DeviceArray<std::int32_t> limit_of_;
  DeviceArray<std::uint8_t> band_of_;
};

}  // namespace cityties::cuda
