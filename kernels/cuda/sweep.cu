// Searches a network on the GPU. A block searches from 32 origins, one per lane, so that every
// access to a node's paths is one whole 128-byte cache line. Its warps share out the nodes of each
// level.

#include <cuda/std/array>

#include <algorithm>

#include "common/sweep.hpp"
#include "cuda/rows.cuh"

namespace cityties::cuda {
namespace {

constexpr std::uint32_t sweep_threads = block_size(512);
constexpr std::uint32_t sweep_warps = sweep_threads / warp_lanes;

struct DeviceArcs {
  const std::uint32_t* starts;
  const SweepArc* arcs;
};

struct DeviceSweep {
  DeviceArcs up;
  DeviceArcs down;
  const std::uint32_t* level_starts;
  std::uint32_t levels;
  const SweepArc* zones;
  std::uint32_t zone_count;
  PathTicks ticks_per_second;
};

/// With 16 zones in a tile, two blocks' tiles fit in the 100 kB of shared memory that a workstation
/// card has.
constexpr std::uint32_t tile_zones = 16;

/// The times of one warp's zones from 32 origins. It is padded so that both its rows and its
/// columns spread over the memory banks.
using Tile = ::cuda::std::array<::cuda::std::array<std::uint32_t, warp_lanes + 2>, tile_zones>;

/// A view of one origin's path lengths, which lie a cache line apart.
struct LanePaths {
  PathTicks* first;

  __device__ PathTicks& operator[](std::uint32_t node) const {
    return first[std::size_t{node} * warp_lanes];
  }
};

__device__ void climb(const DeviceSweep& sweep, LanePaths paths) {
  for (std::uint32_t level = sweep.levels; level-- > 0;) {
    for (std::uint32_t node = sweep.level_starts[level] + threadIdx.x / warp_lanes;
         node < sweep.level_starts[level + 1]; node += sweep_warps) {
      if (const PathTicks path = paths[node]; path < no_path) {
        for (std::uint32_t i = sweep.up.starts[node]; i < sweep.up.starts[node + 1]; ++i) {
          atomicMin(&paths[sweep.up.arcs[i].node], path + sweep.up.arcs[i].ticks);
        }
      }
    }
    __syncthreads();  // the level above has all its climbing paths
  }
}

__device__ void descend(const DeviceSweep& sweep, LanePaths paths) {
  for (std::uint32_t level = 0; level < sweep.levels; ++level) {
    for (std::uint32_t node = sweep.level_starts[level] + threadIdx.x / warp_lanes;
         node < sweep.level_starts[level + 1]; node += sweep_warps) {
      PathTicks best = paths[node];
      for (std::uint32_t i = sweep.down.starts[node]; i < sweep.down.starts[node + 1]; ++i) {
        best = min(best, paths[sweep.down.arcs[i].node] + sweep.down.arcs[i].ticks);
      }
      paths[node] = best;
    }
    __syncthreads();  // this level's paths are final
  }
}

/// Turns the path lengths to nodes into rows of times to zones, transposing them through a tile in
/// shared memory.
__device__ void write_rows(const DeviceSweep& sweep, LanePaths paths, Range origins,
                           std::uint32_t* rows) {
  const std::uint32_t lane = threadIdx.x % warp_lanes;
  const double seconds_per_tick = 1.0 / sweep.ticks_per_second;
  Tile& tile = shared_memory<Tile>()[threadIdx.x / warp_lanes];
  for (std::uint32_t first = threadIdx.x / warp_lanes * tile_zones; first < sweep.zone_count;
       first += sweep_warps * tile_zones) {
    const std::uint32_t count = min(std::uint32_t{tile_zones}, sweep.zone_count - first);
    for (std::uint32_t i = 0; i < count; ++i) {
      const SweepArc zone = sweep.zones[first + i];
      tile[i][lane] =
          trip_seconds(paths[zone.node], zone.ticks, sweep.ticks_per_second, seconds_per_tick);
    }
    __syncwarp();  // the tile is written
    const std::uint32_t column = lane % tile_zones;
    for (std::uint32_t row = lane / tile_zones; row < origins.size() && column < count;
         row += warp_lanes / tile_zones) {
      const std::uint32_t zone = first + column;
      rows[std::size_t{row} * sweep.zone_count + zone] =
          zone == origins.begin + row ? 0 : tile[column][row];
    }
    __syncwarp();  // the tile is free again
  }
}

__global__ void __launch_bounds__(sweep_threads, 2)
    sweep_kernel(const DeviceSweep sweep, const Range batch, PathTicks* all_paths,
                 std::uint32_t* rows) {
  const std::uint32_t lane = threadIdx.x % warp_lanes;
  const std::uint32_t nodes = sweep.level_starts[sweep.levels];
  const std::uint32_t first_row = blockIdx.x * warp_lanes;
  const Range origins{batch.begin + first_row,
                      min(batch.end, batch.begin + first_row + warp_lanes)};
  const LanePaths paths{all_paths + std::size_t{first_row} * nodes + lane};

  const SweepArc start =
      lane < origins.size() ? sweep.zones[origins.begin + lane] : SweepArc{0, no_path};
  for (std::uint32_t node = threadIdx.x / warp_lanes; node < nodes; node += sweep_warps) {
    paths[node] = node == start.node ? start.ticks : no_path;
  }
  __syncthreads();  // every node has its starting path
  climb(sweep, paths);
  descend(sweep, paths);
  write_rows(sweep, paths, origins, rows + std::size_t{first_row} * sweep.zone_count);
}

class SweepRows final : public ComputedRows {
 public:
  SweepRows(const Sweep& sweep, const Stream& stream)
      : ComputedRows(
            {.type = TimeType::ticks32, .zones = static_cast<std::uint32_t>(sweep.zones.size())},
            sizeof(PathTicks) * sweep.nodes()),
        sweep_(sweep),
        up_starts_(sweep.up.starts, stream),
        up_arcs_(sweep.up.arcs, stream),
        down_starts_(sweep.down.starts, stream),
        down_arcs_(sweep.down.arcs, stream),
        level_starts_(sweep.level_starts, stream),
        zones_(sweep.zones, stream) {}

 private:
  void compute(Range origins, void* rows, const Stream& stream) override {
    const std::size_t blocks = divide_up(origins.size(), warp_lanes);
    paths_.reserve(blocks * warp_lanes * sweep_.nodes());
    const DeviceSweep sweep{.up = {up_starts_.data(), up_arcs_.data()},
                            .down = {down_starts_.data(), down_arcs_.data()},
                            .level_starts = level_starts_.data(),
                            .levels = static_cast<std::uint32_t>(sweep_.level_starts.size() - 1),
                            .zones = zones_.data(),
                            .zone_count = shape().zones,
                            .ticks_per_second = sweep_.ticks_per_second};
    launch(sweep_kernel, {blocks, sweep_threads, sweep_warps * sizeof(Tile)}, stream, sweep,
           origins, paths_.data(), static_cast<std::uint32_t*>(rows));
  }

  const Sweep& sweep_;
  DeviceArray<std::uint32_t> up_starts_;
  DeviceArray<SweepArc> up_arcs_;
  DeviceArray<std::uint32_t> down_starts_;
  DeviceArray<SweepArc> down_arcs_;
  DeviceArray<std::uint32_t> level_starts_;
  DeviceArray<SweepArc> zones_;
  /// The path lengths, indexed [block][node][lane].
  DeviceArray<PathTicks> paths_;
};

}  // namespace

std::shared_ptr<DeviceRows> sweep_rows(const Sweep& sweep) {
  return std::make_shared<SweepRows>(sweep, Stream());
}

}  // namespace cityties::cuda
