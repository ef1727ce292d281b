// Computes a speed model's times on the GPU, either inside the counting kernel or into rows for
// other uses.

#include <algorithm>

#include "common/speed_model.hpp"
#include "cuda/counting.cuh"
#include "cuda/rows.cuh"

namespace cityties::cuda {
namespace {

/// A speed model as kernels see it. Its flags are tested at run time and are not template
/// arguments. That costs little beside a pair's 30 instructions, and one counting kernel then
/// serves all models.
struct DeviceModel {
  const std::int32_t* x;
  const std::int32_t* y;
  const std::int32_t* z;
  const Box* patches;
  Pace pace;

  [[nodiscard]] __device__ Point point(std::uint32_t zone) const {
    return {__ldg(x + zone), __ldg(y + zone), __ldg(z + zone)};
  }

  [[nodiscard]] __device__ std::uint32_t ticks(Point from, Point to) const {
    const float steps = pace.is_global ? steps_between<true>(from, to, pace.curvature)
                                       : steps_between<false>(from, to, pace.curvature);
    return whole_seconds(pace.kilometre_seconds != nullptr ? seconds_for<true>(steps, pace)
                                                           : seconds_for<false>(steps, pace));
  }
};

/// Supplies a speed model's ticks to the counting kernel. Patches of zones are dealt to the warps
/// in turn, so that each has its share of the near ones. A warp's lanes test 32 patches at once,
/// then work through those in range.
struct ModelTicks {
  DeviceModel model;
  /// These say how far a trip can go within the last limit, and within the last band.
  std::uint32_t last_limit;
  float farthest_in_limits;
  float farthest_in_bands;

  /// Reads a point from shared memory, which holds the origins and then the two corners of the box
  /// around them. They would not fit in registers.
  __device__ static Point kept(std::uint32_t index) {
    const int4 point = shared_memory<CountingShared>()->for_source[index];
    return {point.x, point.y, point.z};
  }

  __device__ void prepare(Range origins) const {
    if (threadIdx.x != 0) {
      return;
    }
    const auto keep = [](std::uint32_t index, Point point) {
      shared_memory<CountingShared>()->for_source[index] = int4{point.x, point.y, point.z, 0};
    };
    Box box{model.point(origins.begin), model.point(origins.begin)};
    for (std::uint32_t row = 0; row < origins.size(); ++row) {
      keep(row, model.point(origins.begin + row));
      box.include(kept(row));
    }
    keep(max_block_rows, box.low);
    keep(max_block_rows + 1, box.high);
  }

  [[nodiscard]] __device__ static std::uint32_t own_tick(std::uint32_t /*origin*/) { return 0; }

  template <class Visit>
  __device__ void for_each_column(Range origins, Range columns, std::uint32_t last_tick,
                                  const Visit& visit) const {
    constexpr std::uint32_t warps = counting_threads / warp_lanes;
    const std::uint32_t lane = threadIdx.x % warp_lanes;
    const float farthest = last_tick == last_limit ? farthest_in_limits : farthest_in_bands;
    const std::uint32_t last_patch = (columns.end - 1) / patch_zones;
    for (std::uint32_t first = columns.begin / patch_zones + threadIdx.x / warp_lanes;
         first <= last_patch; first += warps * warp_lanes) {
      const std::uint32_t tested = first + lane * warps;
      const Box around{kept(max_block_rows), kept(max_block_rows + 1)};
      const bool is_near =
          tested <= last_patch && around.is_within(model.patches[tested], farthest);
      for (unsigned near = __ballot_sync(all_lanes, is_near); near != 0; near &= near - 1) {
        const std::uint32_t start = (first + (__ffs(near) - 1) * warps) * patch_zones;
#pragma unroll 1
        for (std::uint32_t column = start + lane; column < start + patch_zones;
             column += warp_lanes) {
          if (columns.contains(column)) {
            visit(column, ticks_to(model.point(column), origins.size()));
          }
        }
      }
    }
  }

  [[nodiscard]] __device__ ColumnTicks ticks_to(Point destination, std::uint32_t rows) const {
    ColumnTicks ticks;
#pragma unroll
    for (std::uint32_t row = 0; row < max_block_rows; ++row) {
      ticks[row] = row < rows ? model.ticks(kept(row), destination) : no_tick;
    }
    return ticks;
  }
};

constexpr std::uint32_t writing_threads = block_size(256);

/// A block owns one row, and uses no shared memory.
__global__ void __launch_bounds__(writing_threads)
    write_rows_kernel(const DeviceModel model, const std::uint32_t first_origin,
                      const std::uint32_t zones, std::uint32_t* rows) {
  const Point home = model.point(first_origin + blockIdx.x);
  std::uint32_t* row = rows + std::size_t{blockIdx.x} * zones;
  for (std::uint32_t zone = threadIdx.x; zone < zones; zone += writing_threads) {
    row[zone] = model.ticks(home, model.point(zone));
  }
}

class ModelRows final : public ComputedRows {
 public:
  ModelRows(const SpeedModel& model, const Stream& stream)
      : ComputedRows(
            {.type = TimeType::ticks32, .zones = static_cast<std::uint32_t>(model.x.size())}),
        model_(model),
        x_(model.x, stream),
        y_(model.y, stream),
        z_(model.z, stream),
        patches_(model.patches, stream),
        kilometre_seconds_(model.kilometre_seconds, stream) {}

  void count(const DeviceJob& job, const Bins& bins, const Stream& stream) override {
    const ModelTicks source{.model = device_model(),
                            .last_limit = bins.last_tick,
                            .farthest_in_limits = model_.farthest_steps(bins.last_tick),
                            .farthest_in_bands = model_.farthest_steps(bins.valued)};
    launch_counting(source, job, bins, stream);
  }

 private:
  void compute(Range origins, void* rows, const Stream& stream) override {
    launch(write_rows_kernel, {origins.size(), writing_threads}, stream, device_model(),
           origins.begin, shape().zones, static_cast<std::uint32_t*>(rows));
  }

  [[nodiscard]] DeviceModel device_model() const {
    Pace pace = model_.pace;
    pace.kilometre_seconds = kilometre_seconds_.data();
    return {
        .x = x_.data(), .y = y_.data(), .z = z_.data(), .patches = patches_.data(), .pace = pace};
  }

  const SpeedModel& model_;
  DeviceArray<std::int32_t> x_;
  DeviceArray<std::int32_t> y_;
  DeviceArray<std::int32_t> z_;
  DeviceArray<Box> patches_;
  DeviceArray<float> kilometre_seconds_;
};

}  // namespace

std::shared_ptr<DeviceRows> speed_model_rows(const SpeedModel& model) {
  return std::make_shared<ModelRows>(model, Stream());
}

}  // namespace cityties::cuda
