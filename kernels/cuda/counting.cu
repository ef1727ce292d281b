// Lays out the bins, and ranks by counting the rows that are stored in device memory.

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "cuda/counting.cuh"
#include "cuda/rows.cuh"

namespace cityties::cuda {
namespace {

/// Supplies stored ticks to the counting kernel. Neighbouring lanes read neighbouring columns, so
/// rows need no alignment and the atomics on received ties coalesce. Two columns of 8 rows keep 16
/// loads per thread in flight.
template <class Ticks>
struct StoredTicks {
  TimeBlock block;
  std::uint32_t first_origin;

  __device__ static void prepare(Range /*origins*/) {}

  [[nodiscard]] __device__ std::uint32_t own_tick(std::uint32_t origin) const {
    return block.row<Ticks>(origin - first_origin)[origin];
  }

  [[nodiscard]] __device__ ColumnTicks load(const Ticks* column, std::uint32_t rows) const {
    ColumnTicks ticks;
#pragma unroll
    for (std::uint32_t row = 0; row < max_block_rows; ++row) {
      ticks[row] = row < rows ? __ldg(column + row * block.stride) : no_tick;
    }
    return ticks;
  }

  template <class Visit>
  __device__ void for_each_column(Range origins, Range columns, std::uint32_t /*last_tick*/,
                                  const Visit& visit) const {
    const auto* rows = block.row<Ticks>(origins.begin - first_origin);
    std::uint32_t column = columns.begin + threadIdx.x;
    for (; column + counting_threads < columns.end; column += 2 * counting_threads) {
      const ColumnTicks first = load(rows + column, origins.size());
      const ColumnTicks second = load(rows + column + counting_threads, origins.size());
      visit(column, first);
      visit(column + counting_threads, second);
    }
    if (column < columns.end) {
      visit(column, load(rows + column, origins.size()));
    }
  }
};

}  // namespace

std::optional<BinTables> BinTables::make(const RankingJob& job, const Stream& stream) {
  BinTables tables;
  Bins& bins = tables.bins_;
  bins.valued = job.valued_ticks();
  bins.last_tick = static_cast<std::uint32_t>(job.limits.back());
  bins.wide = std::reduce(job.fixed_people.begin(), job.fixed_people.end()) >> 32 != 0;

  std::vector<std::uint8_t> band_of;
  for (std::size_t band = 0; band < job.bands.size(); ++band) {
    band_of.resize(static_cast<std::size_t>(job.bands[band]) + 1, static_cast<std::uint8_t>(band));
  }
  const std::vector<std::uint16_t> coarse_bin = job.coarse_bins();
  bins.count = coarse_bin.back() + 1;
  std::vector<std::int32_t> limit_of(bins.count, -1);
  for (std::size_t limit = 0; limit < job.limits.size(); ++limit) {
    limit_of[coarse_bin[static_cast<std::size_t>(job.limits[limit])]] =
        static_cast<std::int32_t>(limit);
  }

  const std::size_t room = shared_bytes_per_block() - sizeof(CountingShared);
  const std::size_t rows_that_fit = room / (sizeof(uint2) * bins.count);
  if (rows_that_fit == 0) {
    return std::nullopt;
  }
  constexpr std::size_t copies_for_every_bank = 16;
  bins.block_rows = std::min<std::size_t>(rows_that_fit, max_block_rows);
  bins.copies = std::bit_floor(std::min(rows_that_fit / bins.block_rows, copies_for_every_bank));

  tables.coarse_bin_ = DeviceArray(coarse_bin, stream);
  tables.limit_of_ = DeviceArray(limit_of, stream);
  tables.band_of_ = DeviceArray(band_of, stream);
  bins.coarse_bin = tables.coarse_bin_.data();
  bins.limit_of = tables.limit_of_.data();
  bins.band_of = tables.band_of_.data();
  return tables;
}

void DeviceRows::count(const DeviceJob& job, const Bins& bins, const Stream& stream) {
  job.for_each_batch(batch_rows(), [&](const DeviceJob& batch) {
    const TimeBlock block = fetch(batch.origins, stream);
    if (shape().type == TimeType::ticks16) {
      launch_counting(StoredTicks<std::uint16_t>{block, batch.origins.begin}, batch, bins, stream);
    } else {
      launch_counting(StoredTicks<std::uint32_t>{block, batch.origins.begin}, batch, bins, stream);
    }
  });
}

}  // namespace cityties::cuda
