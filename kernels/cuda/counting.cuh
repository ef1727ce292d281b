#pragma once

// Ranking by counting, for any source of ticks. A block owns up to 8 origins of one city and goes
// over their rows twice: to weigh destinations into bins, and to hand each its bin's value. Only
// the bins are kept, in shared memory, so a row may be of any length.
//
// A Source has three device functions:
//   prepare(origins): may keep what it needs of them in CountingShared::for_source.
//   own_tick(origin): the time from a zone to itself.
//   for_each_column(origins, columns, last_tick, visit): shares the columns among the block's
//     threads, and calls visit(column, ticks) unless all of them are sure to be past last_tick.

#include <cub/block/block_scan.cuh>
#include <cuda/std/array>

#include <cstddef>
#include <cstdint>

#include "common/ranking.hpp"
#include "cuda/bins.cuh"
#include "cuda/job.cuh"
#include "cuda/runtime.cuh"

namespace cityties::cuda {

inline constexpr std::uint32_t counting_threads = block_size(1024);
inline constexpr std::uint32_t no_tick = no_way<std::uint32_t>;

/// The times from a block's origins to one destination. Rows that the block does not have hold
/// no_tick.
using ColumnTicks = ::cuda::std::array<std::uint32_t, max_block_rows>;

using PeopleScan = cub::BlockScan<FixedPeople, counting_threads, cub::BLOCK_SCAN_WARP_SCANS>;

/// The start of a block's shared memory. The bins follow, as uint2[row][bin][copy].
struct alignas(16) CountingShared {
  PeopleScan::TempStorage scan;
  /// For each row, the people in all the bins of earlier rows.
  ::cuda::std::array<FixedPeople, max_block_rows> row_starts;
  ::cuda::std::array<int4, max_block_rows + 2> for_source;
};

/// A block's view of its bins. With `Wide`, a copy is one 64-bit count; without, two of 32 bits.
template <bool Wide>
class SharedBins {
 public:
  __device__ explicit SharedBins(const Bins& bins)
      : all_(reinterpret_cast<uint2*>(shared_memory<CountingShared>() + 1)),
        copies_(bins.copies),
        row_size_(bins.count * bins.copies),
        copy_((Wide ? threadIdx.x : threadIdx.x / 2) & (bins.copies - 1)) {}

  __device__ void clear(std::uint32_t rows) const {
    for (std::uint32_t i = threadIdx.x; i < rows * row_size_; i += counting_threads) {
      all_[i] = uint2{0, 0};
    }
  }

  /// Adds people to a bin. The sum wraps around, so adding the negative of a count takes it away.
  __device__ void add(std::uint32_t row, std::uint32_t bin, FixedPeople fixed_people) const {
    uint2& copy = own_copy(row, bin);
    if constexpr (Wide) {
      atomic_add_halves(copy, fixed_people);
    } else {
      atomicAdd(threadIdx.x % 2 == 0 ? &copy.x : &copy.y, static_cast<std::uint32_t>(fixed_people));
    }
  }

  /// Adds up a bin's copies, where `slot` is row * bins + bin. Threads start at different copies,
  /// and so in different memory banks.
  [[nodiscard]] __device__ FixedPeople fixed_people(std::uint32_t slot) const {
    FixedPeople sum = 0;
    for (std::uint32_t i = 0; i < copies_; ++i) {
      const uint2 copy = all_[slot * copies_ + ((i + slot) & (copies_ - 1))];
      sum += Wide ? joined(copy) : copy.x + copy.y;
    }
    return Wide ? sum : static_cast<std::uint32_t>(sum);
  }

  __device__ void set_value(std::uint32_t slot, std::uint64_t value) const {
    const uint2 halves{static_cast<std::uint32_t>(value), static_cast<std::uint32_t>(value >> 32)};
    for (std::uint32_t i = 0; i < copies_; ++i) {
      all_[slot * copies_ + ((i + slot) & (copies_ - 1))] = halves;
    }
  }

  [[nodiscard]] __device__ std::uint64_t value(std::uint32_t row, std::uint32_t bin) const {
    return joined(own_copy(row, bin));
  }

 private:
  [[nodiscard]] __device__ uint2& own_copy(std::uint32_t row, std::uint32_t bin) const {
    return all_[row * row_size_ + bin * copies_ + copy_];
  }

  uint2* all_;
  std::uint32_t copies_;
  std::uint32_t row_size_;
  std::uint32_t copy_;
};

template <bool Wide, class Source>
__device__ void weigh_rows(const Source& source, const DeviceJob& job, const Bins& bins,
                           Range origins, Range city) {
  const SharedBins<Wide> shared(bins);
  if (threadIdx.x < origins.size()) {
    const std::uint32_t origin = origins.begin + threadIdx.x;
    if (const std::uint32_t own = source.own_tick(origin); own <= bins.last_tick) {
      shared.add(threadIdx.x, bins.bin_of(own), FixedPeople{0} - job.selves[origin]);
    }
  }
  source.for_each_column(origins, city, bins.last_tick,
                         [&](std::uint32_t column, const ColumnTicks& ticks) {
                           const FixedPeople fixed_people = job.fixed_people[column];
#pragma unroll
                           for (std::uint32_t row = 0; row < max_block_rows; ++row) {
                             if (ticks[row] <= bins.last_tick) {
                               shared.add(row, bins.bin_of(ticks[row]), fixed_people);
                             }
                           }
                         });
}

/// Runs one prefix sum through all the rows' bins, with a thread for each bin. That gives the reach
/// at each limit, and each bin's people are then replaced with its value.
template <bool Wide>
__device__ void value_bins(const DeviceJob& job, const Bins& bins, Range origins) {
  const SharedBins<Wide> shared(bins);
  CountingShared& header = *shared_memory<CountingShared>();
  const std::uint32_t slots = origins.size() * bins.count;
  FixedPeople carried = 0;
  for (std::uint32_t first = 0; first < slots; first += counting_threads) {
    const std::uint32_t slot = first + threadIdx.x;
    const std::uint32_t row = slot / bins.count;
    const std::uint32_t bin = slot - row * bins.count;
    const FixedPeople fixed_people = slot < slots ? shared.fixed_people(slot) : 0;
    FixedPeople before = 0;
    FixedPeople total = 0;
    PeopleScan(header.scan).ExclusiveSum(fixed_people, before, total);
    before += carried;
    carried += total;
    if (slot < slots && bin == 0) {
      header.row_starts[row] = before;
    }
    __syncthreads();  // row_starts is written, and the scan's storage is free again
    if (slot < slots) {
      const std::uint32_t origin = origins.begin + row;
      const FixedPeople closer = before - header.row_starts[row];
      if (const std::int32_t limit = bins.limit_of[bin]; limit >= 0) {
        job.reach_of(origin)[limit] = closer + fixed_people;
      }
      if (bin < bins.valued) {
        shared.set_value(slot, group_value(job.value, closer, closer + fixed_people,
                                           job.people_per_unit, job.seekers[origin]));
      }
    }
  }
}

/// Adds the ties that one destination receives. They are summed over the block's rows first, which
/// costs one global atomic per band.
template <bool Wide>
__device__ void add_column_received(const DeviceJob& job, const Bins& bins,
                                    const SharedBins<Wide>& shared, std::uint32_t column,
                                    const ColumnTicks& ticks) {
  if (job.band_count == 1) {
    FixedTies sum = 0;
#pragma unroll
    for (std::uint32_t row = 0; row < max_block_rows; ++row) {
      sum += ticks[row] < bins.valued ? shared.value(row, ticks[row]) : 0;
    }
    if (sum != 0) {
      job.add_received(0, column, sum);
    }
    return;
  }
  ColumnTicks bands;
  std::uint32_t band = no_tick;
#pragma unroll
  for (std::uint32_t row = 0; row < max_block_rows; ++row) {
    bands[row] = ticks[row] < bins.valued ? bins.band_of[ticks[row]] : no_tick;
    band = min(band, bands[row]);
  }
  while (band != no_tick) {
    FixedTies sum = 0;
    std::uint32_t next = no_tick;
#pragma unroll
    for (std::uint32_t row = 0; row < max_block_rows; ++row) {
      sum += bands[row] == band ? shared.value(row, ticks[row]) : 0;
      next = bands[row] > band ? min(next, bands[row]) : next;
    }
    job.add_received(band, column, sum);
    band = next;
  }
}

template <bool Wide, class Source>
__device__ void distribute_ties(const Source& source, const DeviceJob& job, const Bins& bins,
                                Range origins, Range city) {
  const SharedBins<Wide> shared(bins);
  if (threadIdx.x < origins.size()) {
    const std::uint32_t origin = origins.begin + threadIdx.x;
    if (const std::uint32_t own = source.own_tick(origin); own < bins.valued) {
      const FixedTies on_self = received_from_self(shared.value(threadIdx.x, own),
                                                   job.selves[origin], job.fixed_people[origin]);
      job.add_received(bins.band_of[own], origin, FixedTies{0} - on_self);
    }
  }
  source.for_each_column(origins, city, bins.valued - 1,
                         [&](std::uint32_t column, const ColumnTicks& ticks) {
                           add_column_received(job, bins, shared, column, ticks);
                         });
}

template <bool Wide, class Source>
__device__ void write_entries(const Source& source, const DeviceJob& job, const Bins& bins,
                              Range origins, Range city) {
  const SharedBins<Wide> shared(bins);
  source.for_each_column(origins, city, bins.valued - 1,
                         [&](std::uint32_t column, const ColumnTicks& ticks) {
#pragma unroll
                           for (std::uint32_t row = 0; row < max_block_rows; ++row) {
                             if (ticks[row] < bins.valued) {
                               job.entries_of(origins.begin + row)[column] =
                                   same_bits<double>(shared.value(row, ticks[row]));
                             }
                           }
                         });
}

template <bool Wide, class Source>
__global__ void __launch_bounds__(counting_threads)
    counting_kernel(const Source source, const DeviceJob job, const Bins bins) {
  std::uint32_t first = job.origins.begin + blockIdx.x * bins.block_rows;
  const std::uint32_t last = min(job.origins.end, first + bins.block_rows);
  while (first < last) {
    const Range city = city_of(first, job.city_starts, job.cities);
    const Range origins{first, min(last, city.end)};
    SharedBins<Wide>(bins).clear(origins.size());
    source.prepare(origins);
    __syncthreads();  // the bins are 0, and the source is prepared
    weigh_rows<Wide>(source, job, bins, origins, city);
    __syncthreads();  // the bins hold people
    value_bins<Wide>(job, bins, origins);
    __syncthreads();  // the bins hold values
    if (job.value != GroupValue::received) {
      write_entries<Wide>(source, job, bins, origins, city);
    } else if (job.band_count > 0) {
      distribute_ties<Wide>(source, job, bins, origins, city);
    }
    __syncthreads();  // the bins are free for the next city's origins
    first = origins.end;
  }
}

template <class Source>
void launch_counting(const Source& source, const DeviceJob& job, const Bins& bins,
                     const Stream& stream) {
  const std::size_t bin_bytes = sizeof(uint2) * bins.block_rows * bins.count * bins.copies;
  const Grid grid{.blocks = divide_up(job.origins.size(), bins.block_rows),
                  .threads = counting_threads,
                  .shared_bytes = sizeof(CountingShared) + bin_bytes};
  launch(bins.wide ? counting_kernel<true, Source> : counting_kernel<false, Source>, grid, stream,
         source, job, bins);
}

}  // namespace cityties::cuda
