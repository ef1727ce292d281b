// Both cases' rows are ranked and compared on the device, and only the sums leave it.

#include <cuda/std/array>

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "common/pair_changes.hpp"
#include "cuda/ranker.cuh"

namespace cityties::cuda {
namespace {

constexpr std::uint32_t comparing_threads = block_size(512);

/// One case's times and probabilities for a batch of origins. The type of the times is tested at
/// run time, which costs nothing because this kernel waits on memory.
struct RankedBatch {
  TimeType type;
  TimeBlock times;
  DeviceJob job;

  [[nodiscard]] __device__ PairSide side(std::uint32_t row, std::uint32_t zone) const {
    const double probability = job.entries_of(job.origins.begin + row)[zone];
    switch (type) {
      case TimeType::ticks16:
        return {time_or_infinity(times.row<std::uint16_t>(row)[zone]), probability};
      case TimeType::ticks32:
        return {time_or_infinity(times.row<std::uint32_t>(row)[zone]), probability};
      case TimeType::float32:
        return {time_or_infinity(times.row<float>(row)[zone]), probability};
      default:
        return {time_or_infinity(times.row<double>(row)[zone]), probability};
    }
  }
};

struct DevicePairJob {
  const PairLimits* budgets;
  std::uint32_t budget_count;
  double time_ratio;
  double share_per_unit;
  Lengths lengths;
  const std::int32_t* x;
  const std::int32_t* y;
  const std::int32_t* z;
  std::uint64_t* sums;
};

/// Neighbouring zones mostly add to the same slot, so a warp's lanes are spread over this many
/// copies of its sums.
constexpr std::uint32_t slot_copies = 8;

/// One origin's sums in shared memory, indexed [slot][copy].
struct RowSums {
  ::cuda::std::array<uint2, std::size_t{change_slots} * slot_copies> fixed_people;
  ::cuda::std::array<std::uint32_t, std::size_t{change_slots} * slot_copies> zones;
};

/// A block owns one origin at one budget, and sums its pairs by change and length in shared memory.
__global__ void __launch_bounds__(comparing_threads, 2)
    compare_kernel(const RankedBatch base, const RankedBatch scenario, const DevicePairJob pairs) {
  RowSums& shared = *shared_memory<RowSums>();
  const DeviceJob& job = scenario.job;
  const std::uint32_t row = blockIdx.x / pairs.budget_count;
  const std::uint32_t budget = blockIdx.x % pairs.budget_count;
  const std::uint32_t origin = job.origins.begin + row;
  const Range city = city_of(origin, job.city_starts, job.cities);
  for (std::uint32_t i = threadIdx.x; i < change_slots * slot_copies; i += comparing_threads) {
    shared.fixed_people[i] = uint2{0, 0};
    shared.zones[i] = 0;
  }
  __syncthreads();  // the sums are 0

  const Point home{pairs.x[origin], pairs.y[origin], pairs.z[origin]};
  std::uint32_t slower = 0;
  for (std::uint32_t zone = city.begin + threadIdx.x; zone < city.end; zone += comparing_threads) {
    const PairSide before = base.side(row, zone);
    const PairSide after = scenario.side(row, zone);
    slower += is_slower(before.time, after.time, pairs.time_ratio) ? 1 : 0;
    const std::uint32_t change = change_of(before, after, pairs.budgets[budget]);
    const FixedPeople fixed_people =
        job.fixed_people[zone] - (zone == origin ? job.selves[origin] : 0);
    if (change != unchanged && fixed_people != 0) {
      const std::uint32_t slot =
          change * length_bins +
          pairs.lengths.bin_of(home, {pairs.x[zone], pairs.y[zone], pairs.z[zone]});
      const std::uint32_t copy = slot * slot_copies + threadIdx.x % slot_copies;
      atomicAdd(&shared.zones[copy], 1U);
      atomic_add_halves(shared.fixed_people[copy], fixed_people);
    }
  }
  __syncthreads();  // the sums are whole

  const std::uint32_t slots = pairs.budget_count * change_slots;
  for (std::uint32_t slot = threadIdx.x; slot < change_slots; slot += comparing_threads) {
    std::uint32_t zones = 0;
    FixedPeople fixed_people = 0;
    for (std::uint32_t i = 0; i < slot_copies; ++i) {
      // Lanes start at different copies, and so in different banks.
      const std::uint32_t copy = slot * slot_copies + (i + slot / 4) % slot_copies;
      zones += shared.zones[copy];
      fixed_people += joined(shared.fixed_people[copy]);
    }
    if (zones != 0 && job.seekers[origin] > 0) {
      std::uint64_t* sum = pairs.sums + budget * change_slots + slot;
      atomic_add(sum, zones);
      atomic_add(sum + slots,
                 person_pairs(job.seekers[origin], fixed_people, pairs.share_per_unit));
    }
  }
  slower = __reduce_add_sync(all_lanes, slower);
  if (budget == 0 && slower != 0 && threadIdx.x % warp_lanes == 0) {
    atomic_add(pairs.sums + 2 * slots, slower);
  }
}

/// Presents rows that are on the device already as a source, so that ranking them does not make
/// them again.
class FetchedRows final : public DeviceRows {
 public:
  FetchedRows(DeviceRows& rows, Range origins, const Stream& stream)
      : DeviceRows(rows.shape()), origins_(origins), block_(rows.fetch(origins, stream)) {}

  [[nodiscard]] std::uint32_t batch_rows() const override { return origins_.size(); }

  TimeBlock fetch(Range origins, const Stream& /*stream*/) override {
    TimeBlock block = block_;
    block.data = static_cast<const std::byte*>(block.data) +
                 (origins.begin - origins_.begin) * block.stride * size_of(shape().type);
    return block;
  }

 private:
  Range origins_;
  TimeBlock block_;
};

class DeviceComparer final : public PairComparer {
 public:
  DeviceComparer(const PairJob& job, std::shared_ptr<DeviceRows> base,
                 std::shared_ptr<DeviceRows> scenario)
      : job_(job),
        base_rows_(std::move(base)),
        scenario_rows_(std::move(scenario)),
        base_(*job.base, stream_),
        scenario_(*job.scenario, stream_),
        budgets_(job.budgets, stream_),
        x_(job.points[0], stream_),
        y_(job.points[1], stream_),
        z_(job.points[2], stream_),
        sums_(job.words()) {
    // For each origin, each case needs a row of times, a row of probabilities, and perhaps three
    // rows for sorting.
    const std::size_t fitting =
        free_device_bytes() / 2 / (2 * 6 * sizeof(double) * job.base->zones());
    batch_rows_ = std::clamp<std::size_t>(
        fitting, 1, std::min(base_rows_->batch_rows(), scenario_rows_->batch_rows()));
  }

  void compare(Range origins, std::span<std::uint64_t> sums) override {
    sums_.fill_bytes(0, stream_);
    const DevicePairJob pairs{.budgets = budgets_.data(),
                              .budget_count = static_cast<std::uint32_t>(budgets_.size()),
                              .time_ratio = job_.time_ratio,
                              .share_per_unit = job_.share_per_unit,
                              .lengths = job_.lengths,
                              .x = x_.data(),
                              .y = y_.data(),
                              .z = z_.data(),
                              .sums = sums_.data()};
    for (std::uint32_t first = origins.begin; first < origins.end; first += batch_rows_) {
      const Range batch{first, std::min(origins.end, first + batch_rows_)};
      const RankedBatch base = rank(base_, *base_rows_, batch);
      const RankedBatch scenario = rank(scenario_, *scenario_rows_, batch);
      launch(compare_kernel, {batch.size() * budgets_.size(), comparing_threads, sizeof(RowSums)},
             stream_, base, scenario, pairs);
    }
    std::vector<std::uint64_t> gathered(sums.size());
    sums_.download(gathered, stream_);
    std::ranges::transform(gathered, sums, sums.begin(), std::plus{});
  }

 private:
  RankedBatch rank(UploadedJob& job, DeviceRows& rows, Range origins) {
    FetchedRows fetched(rows, origins, stream_);
    return {.type = rows.shape().type,
            .times = fetched.fetch(origins, stream_),
            .job = job.rank(fetched, origins, stream_)};
  }

  const PairJob& job_;
  Stream stream_;
  std::shared_ptr<DeviceRows> base_rows_;
  std::shared_ptr<DeviceRows> scenario_rows_;
  UploadedJob base_;
  UploadedJob scenario_;
  DeviceArray<PairLimits> budgets_;
  DeviceArray<std::int32_t> x_;
  DeviceArray<std::int32_t> y_;
  DeviceArray<std::int32_t> z_;
  DeviceArray<std::uint64_t> sums_;
  std::uint32_t batch_rows_ = 0;
};

}  // namespace

std::unique_ptr<PairComparer> make_comparer(const PairJob& job, std::shared_ptr<DeviceRows> base,
                                            std::shared_ptr<DeviceRows> scenario) {
  return std::make_unique<DeviceComparer>(job, std::move(base), std::move(scenario));
}

}  // namespace cityties::cuda
