// Adds trips by rail to rows on the GPU. A block owns 8 origins, and keeps their arrival times at
// the stations in shared memory. Each warp takes a tile of 32 destinations at a time. First its
// lanes rule out stations, and then each lane handles one destination.

#include <cuda/std/array>

#include <algorithm>
#include <utility>

#include "common/lines.hpp"
#include "cuda/rows.cuh"

namespace cityties::cuda {
namespace {

constexpr std::uint32_t rail_threads = block_size(512);
constexpr std::uint32_t rail_rows = 8;
static_assert(rail_tile == warp_lanes);

struct DeviceTrips {
  RailScale scale;
  std::uint32_t zones;
  std::uint32_t stations;
  const float* arrivals;
  const std::uint32_t* arrival_rows;
  const float* onward;
  const float* least_onward;
  const float* most_onward;
};

struct alignas(16) RowSeconds : ::cuda::std::array<float, rail_rows> {};

/// A view of shared memory, which holds arrivals[station][row], then earliest[station], then
/// latest[station].
struct SharedArrivals {
  __device__ explicit SharedArrivals(std::uint32_t stations)
      : arrivals(shared_memory<RowSeconds>()),
        earliest(reinterpret_cast<float*>(arrivals + stations)),
        latest(earliest + stations) {}

  static std::size_t bytes(std::size_t stations) {
    return stations * (sizeof(RowSeconds) + 2 * sizeof(float));
  }

  RowSeconds* arrivals;
  float* earliest;
  float* latest;
};

/// Returns the least time among a warp's lanes. Times are not negative, so their bits can be
/// compared as integers.
__device__ float warp_least(float seconds) {
  return same_bits<float>(__reduce_min_sync(all_lanes, same_bits<unsigned>(seconds)));
}

__device__ float warp_most(float seconds) {
  return same_bits<float>(__reduce_max_sync(all_lanes, same_bits<unsigned>(seconds)));
}

/// Returns the best trips to this lane's destination. Stations that cannot give a time within
/// `to_beat` are skipped.
__device__ RowSeconds best_trips(const DeviceTrips& trips, std::uint32_t tile, float to_beat) {
  const SharedArrivals shared(trips.stations);
  const std::uint32_t lane = threadIdx.x % warp_lanes;
  const std::size_t tile_start = std::size_t{tile} * trips.stations;
  // No pair's best trip is longer than the worst pair's trip through any one station.
  float bound = to_beat;
  for (std::uint32_t station = lane; station < trips.stations; station += warp_lanes) {
    bound = min(bound, shared.latest[station] + trips.most_onward[tile_start + station]);
  }
  bound = warp_least(bound);

  RowSeconds best;
#pragma unroll
  for (std::uint32_t row = 0; row < rail_rows; ++row) {
    best[row] = no_trip;
  }
  for (std::uint32_t first = 0; first < trips.stations; first += warp_lanes) {
    const bool may_win =
        shared.earliest[first + lane] + trips.least_onward[tile_start + first + lane] <= bound;
    for (unsigned left = __ballot_sync(all_lanes, may_win); left != 0; left &= left - 1) {
      const std::uint32_t station = first + __ffs(left) - 1;
      const float onward = __ldg(trips.onward + (tile_start + station) * rail_tile + lane);
      const RowSeconds arrivals = shared.arrivals[station];
#pragma unroll
      for (std::uint32_t row = 0; row < rail_rows; ++row) {
        best[row] = min(best[row], arrivals[row] + onward);
      }
    }
  }
  return best;
}

template <class Base>
__global__ void __launch_bounds__(rail_threads, 2)
    rail_kernel(const DeviceTrips trips, const Range batch, const TimeBlock base,
                RailTime<Base>* rows) {
  const SharedArrivals shared(trips.stations);
  const std::uint32_t first_row = blockIdx.x * rail_rows;
  const std::uint32_t last_row = min(batch.size(), first_row + rail_rows) - 1;
  for (std::uint32_t station = threadIdx.x; station < trips.stations; station += rail_threads) {
    float earliest = no_trip;
    float latest = 0;
    for (std::uint32_t row = 0; row < rail_rows; ++row) {
      const std::size_t source = trips.arrival_rows[batch.begin + min(first_row + row, last_row)];
      const float arrival = trips.arrivals[source * trips.stations + station];
      shared.arrivals[station][row] = arrival;
      earliest = min(earliest, arrival);
      latest = max(latest, arrival);
    }
    shared.earliest[station] = earliest;
    shared.latest[station] = latest;
  }
  __syncthreads();  // the arrivals are in shared memory

  for (std::uint32_t tile = threadIdx.x / warp_lanes; tile * rail_tile < trips.zones;
       tile += rail_threads / warp_lanes) {
    const std::uint32_t zone = tile * rail_tile + threadIdx.x % warp_lanes;
    ::cuda::std::array<Base, rail_rows> times;
    float to_beat = 0;
#pragma unroll
    for (std::uint32_t row = 0; row < rail_rows; ++row) {
      times[row] = base.row<Base>(min(first_row + row, last_row))[min(zone, trips.zones - 1)];
      to_beat = max(to_beat, seconds_to_beat(times[row], trips.scale));
    }
    const RowSeconds best =
        best_trips(trips, tile, min(warp_most(to_beat + 0), trips.scale.longest_seconds));
#pragma unroll
    for (std::uint32_t row = 0; row < rail_rows; ++row) {
      if (zone < trips.zones && first_row + row <= last_row) {
        // A zone's time to itself never changes.
        const bool is_own = zone == batch.begin + first_row + row;
        rows[std::size_t{first_row + row} * trips.zones + zone] =
            better_time(times[row], is_own ? no_trip : best[row], trips.scale);
      }
    }
  }
}

class RailRows final : public ComputedRows {
 public:
  RailRows(const RailTrips& trips, std::shared_ptr<DeviceRows> base, const Stream& stream)
      : ComputedRows({.type = trips.scale.type(), .zones = trips.zones}, base->shape().row_bytes()),
        trips_(trips),
        base_(std::move(base)),
        arrivals_(*trips.arrivals, stream),
        arrival_rows_(trips.arrival_rows, stream),
        onward_(trips.onward, stream),
        least_onward_(trips.least_onward, stream),
        most_onward_(trips.most_onward, stream) {}

  [[nodiscard]] std::uint32_t batch_rows() const override {
    return std::min(ComputedRows::batch_rows(), base_->batch_rows());
  }

 private:
  void compute(Range origins, void* rows, const Stream& stream) override {
    const DeviceTrips trips{.scale = trips_.scale,
                            .zones = trips_.zones,
                            .stations = trips_.stations,
                            .arrivals = arrivals_.data(),
                            .arrival_rows = arrival_rows_.data(),
                            .onward = onward_.data(),
                            .least_onward = least_onward_.data(),
                            .most_onward = most_onward_.data()};
    const Grid grid{divide_up(origins.size(), rail_rows), rail_threads,
                    SharedArrivals::bytes(trips.stations)};
    with_time_type(trips.scale.base_type, [&]<class Base>(Base) {
      launch(rail_kernel<Base>, grid, stream, trips, origins, base_->fetch(origins, stream),
             static_cast<RailTime<Base>*>(rows));
    });
  }

  const RailTrips& trips_;
  std::shared_ptr<DeviceRows> base_;
  DeviceArray<float> arrivals_;
  DeviceArray<std::uint32_t> arrival_rows_;
  DeviceArray<float> onward_;
  DeviceArray<float> least_onward_;
  DeviceArray<float> most_onward_;
};

}  // namespace

std::shared_ptr<DeviceRows> line_rows(const RailTrips& trips, std::shared_ptr<DeviceRows> base) {
  return std::make_shared<RailRows>(trips, std::move(base), Stream());
}

}  // namespace cityties::cuda
