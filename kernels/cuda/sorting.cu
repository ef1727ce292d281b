// Ranks rows by sorting on the GPU. It gathers each row's destinations in reach, sorts all the rows
// of a batch with CUB, and takes a running sum of their people. Rows stay in global memory, so they
// may be of any length.

#include <cub/block/block_scan.cuh>

#include <algorithm>
#include <bit>
#include <climits>
#include <type_traits>
#include <vector>

#include "cuda/segmented_sort.cuh"
#include "cuda/sorting.cuh"

namespace cityties::cuda {
namespace {

constexpr std::uint32_t sorting_threads = block_size(512);

/// A time is sorted by its bits, which gives the right order because no time is negative.
template <class Time>
using KeyOf = std::conditional_t<sizeof(Time) == 8, std::uint64_t, std::uint32_t>;

template <class Time>
CITYTIES_SHARED KeyOf<Time> key_of(Time time) {
  if constexpr (std::is_integral_v<Time>) {
    return time;
  } else {
    return same_bits<KeyOf<Time>>(time + 0);  // adding 0 turns -0.0 into 0.0
  }
}

/// A block owns one row. Shared memory holds the count of keys written so far, from which each warp
/// claims a run with one atomic. The order within a row does not matter.
template <class Time>
__global__ void __launch_bounds__(sorting_threads)
    gather_kernel(const TimeBlock block, const DeviceJob job, const Time limit,
                  const Segments<KeyOf<Time>> segments) {
  auto& written = *shared_memory<std::uint32_t>();
  const std::uint32_t start = blockIdx.x * job.zones;
  const std::uint32_t lane = threadIdx.x % warp_lanes;
  const Range city = city_of(job.origins.begin + blockIdx.x, job.city_starts, job.cities);
  const auto* times = block.row<Time>(blockIdx.x);
  if (threadIdx.x == 0) {
    written = 0;
  }
  __syncthreads();  // the count is 0
  for (std::uint32_t first = city.begin; first < city.end; first += sorting_threads) {
    const std::uint32_t zone = first + threadIdx.x;
    const Time time = zone < city.end ? times[zone] : limit;
    const bool in_reach = zone < city.end && time <= limit;
    const unsigned lanes_in_reach = __ballot_sync(all_lanes, in_reach);
    const auto wanted = static_cast<std::uint32_t>(__popc(lanes_in_reach));
    const std::uint32_t claimed = lane == 0 ? atomicAdd(&written, wanted) : 0;
    const std::uint32_t index =
        start + __shfl_sync(all_lanes, claimed, 0) + __popc(lanes_in_reach & ((1U << lane) - 1));
    if (in_reach) {
      segments.keys[index] = key_of(time);
      segments.values[index] = zone;
    }
  }
  __syncthreads();  // the count is final
  if (threadIdx.x == 0) {
    segments.begins[blockIdx.x] = static_cast<int>(start);
    segments.ends[blockIdx.x] = static_cast<int>(start + written);
  }
}

/// One sorted row. through[i] is the number of people in its destinations up to and including i.
template <class Key>
struct SortedRow {
  const Key* keys;
  const FixedPeople* through;
  std::uint32_t size;

  [[nodiscard]] __device__ FixedPeople people_before(std::uint32_t index) const {
    return index == 0 ? 0 : through[index - 1];
  }

  [[nodiscard]] __device__ std::uint32_t count_within(Key key) const {
    return partition_point(size, [&](std::uint32_t i) { return keys[i] <= key; });
  }

  /// Returns the run of equal keys around an index. Most runs have one element, and need no search.
  [[nodiscard]] __device__ Range group_at(std::uint32_t index) const {
    const Key key = keys[index];
    Range group{index, index + 1};
    if (index > 0 && keys[index - 1] == key) {
      group.begin = partition_point(index, [&](std::uint32_t i) { return keys[i] < key; });
    }
    if (group.end < size && keys[group.end] == key) {
      group.end = count_within(key);
    }
    return group;
  }
};

using PeopleScan = cub::BlockScan<FixedPeople, sorting_threads, cub::BLOCK_SCAN_WARP_SCANS>;

/// A block owns one sorted row. Shared memory holds only the scan's storage.
template <class Key>
__global__ void __launch_bounds__(sorting_threads, 2)
    value_kernel(const DeviceJob job, const Segments<Key> segments, const Key* limits,
                 const Key* bands, FixedPeople* all_through) {
  const std::uint32_t origin = job.origins.begin + blockIdx.x;
  const int start = segments.begins[blockIdx.x];
  const std::uint32_t* zones = segments.values + start;
  FixedPeople* through = all_through + start;
  const SortedRow<Key> row{.keys = segments.keys + start,
                           .through = through,
                           .size = static_cast<std::uint32_t>(segments.ends[blockIdx.x] - start)};

  FixedPeople carried = 0;
  for (std::uint32_t first = 0; first < row.size; first += sorting_threads) {
    const std::uint32_t i = first + threadIdx.x;
    FixedPeople fixed_people = 0;
    if (i < row.size) {
      fixed_people = job.fixed_people[zones[i]] - (zones[i] == origin ? job.selves[origin] : 0);
    }
    FixedPeople before = 0;
    FixedPeople total = 0;
    PeopleScan(*shared_memory<PeopleScan::TempStorage>()).ExclusiveSum(fixed_people, before, total);
    if (i < row.size) {
      through[i] = carried + before + fixed_people;
    }
    carried += total;
    __syncthreads();  // the scan's storage is free again; after the last round, `through` is whole
  }

  for (std::uint32_t limit = threadIdx.x; limit < job.limit_count; limit += sorting_threads) {
    job.reach_of(origin)[limit] = row.people_before(row.count_within(limits[limit]));
  }

  std::uint32_t band = 0;
  for (std::uint32_t i = threadIdx.x; i < row.size; i += sorting_threads) {
    while (band < job.band_count && row.keys[i] > bands[band]) {
      ++band;
    }
    if (band == job.band_count) {
      return;
    }
    const Range group = row.group_at(i);
    const std::uint64_t value =
        group_value(job.value, row.people_before(group.begin), row.people_before(group.end),
                    job.people_per_unit, job.seekers[origin]);
    if (job.value != GroupValue::received) {
      job.entries_of(origin)[zones[i]] = same_bits<double>(value);
    } else if (zones[i] == origin) {
      job.add_received(
          band, origin,
          value - received_from_self(value, job.selves[origin], job.fixed_people[origin]));
    } else {
      job.add_received(band, zones[i], value);
    }
  }
}

template <class Time>
class TypedSorter final : public Sorter {
 public:
  using Key = KeyOf<Time>;

  TypedSorter(const RankingJob& job, const Stream& stream)
      : limit_(static_cast<Time>(job.limits.back())),
        limits_(keys_of(job.limits), stream),
        bands_(keys_of(job.bands), stream) {
    // CUB sorts a row per block, so a batch should have several rows per multiprocessor.
    constexpr std::size_t pair_bytes = SegmentedSort<Key>::bytes_per_item + sizeof(FixedPeople);
    const std::size_t pairs = std::min<std::size_t>(free_device_bytes() / 2 / pair_bytes, INT_MAX);
    batch_rows_ = std::clamp<std::size_t>(pairs / job.zones(), 1, 16 * multiprocessors());
  }

  void rank(DeviceRows& rows, const DeviceJob& job, const Stream& stream) override {
    const std::size_t batch_rows = std::min({batch_rows_, rows.batch_rows(), job.origins.size()});
    through_.reserve(batch_rows * job.zones);
    const int key_bits = std::bit_width(key_of(limit_) | Key{1});

    job.for_each_batch(batch_rows, [&](const DeviceJob& batch) {
      const std::uint32_t blocks = batch.origins.size();
      const Segments<Key> gathered = sort_.prepare(std::size_t{blocks} * job.zones, blocks);
      launch(gather_kernel<Time>, {blocks, sorting_threads, sizeof(std::uint32_t)}, stream,
             rows.fetch(batch.origins, stream), batch, limit_, gathered);
      launch(value_kernel<Key>, {blocks, sorting_threads, sizeof(PeopleScan::TempStorage)}, stream,
             batch, sort_.sort(key_bits, stream), limits_.data(), bands_.data(), through_.data());
    });
  }

 private:
  static std::vector<Key> keys_of(const std::vector<double>& times) {
    std::vector<Key> keys(times.size());
    std::ranges::transform(times, keys.begin(),
                           [](double time) { return key_of(static_cast<Time>(time)); });
    return keys;
  }

  Time limit_;
  DeviceArray<Key> limits_;
  DeviceArray<Key> bands_;
  std::uint32_t batch_rows_ = 0;
  SegmentedSort<Key> sort_;
  DeviceArray<FixedPeople> through_;
};

}  // namespace

std::unique_ptr<Sorter> make_sorter(const RankingJob& job, const Stream& stream) {
  return with_time_type(job.type, [&]<class Time>(Time) -> std::unique_ptr<Sorter> {
    return std::make_unique<TypedSorter<Time>>(job, stream);
  });
}

}  // namespace cityties::cuda
