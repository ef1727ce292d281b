#include "cpu/speed_model.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/speed_model.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cityties::cpu::HWY_NAMESPACE {
namespace {

/// A block of 4 rows this long stays in the first-level cache until it is ranked.
constexpr std::uint32_t block_columns = 4 * patch_zones;

template <bool Global, bool Table>
class SpeedReader final : public RowReader {
 public:
  explicit SpeedReader(const SpeedModel& model) : model_(model) {}

  void read(const RowRequest& request, const BlockVisitor& visit) override {
    if (request.limit != limit_) {
      limit_ = request.limit;
      farthest_ = model_.farthest_steps(limit_);
    }
    const auto [origins, destinations, limit] = request;
    const Box around = model_.box_around(origins);
    const auto is_near = [&](std::uint32_t zone) {
      return around.is_within(model_.patches[zone / patch_zones], farthest_);
    };
    const auto patch_end = [&](std::uint32_t zone) {
      return std::min(destinations.end, (zone / patch_zones + 1) * patch_zones);
    };
    for (Range block{0, destinations.begin}; block.end < destinations.end;) {
      block = {block.end, patch_end(block.end)};
      if (!is_near(block.begin)) {
        continue;
      }
      while (block.end < destinations.end && block.size() + patch_zones <= block_columns &&
             is_near(block.end)) {
        block.end = patch_end(block.end);
      }
      for (std::uint32_t row = 0; row < origins.size(); ++row) {
        write_row(model_.point(origins.begin + row), block, &ticks_[row * block_columns]);
      }
      visit({.data = ticks_.data(), .stride = block_columns, .columns = block});
    }
  }

 private:
  /// Writes one origin's times. Two short loops let the CPU overlap more destinations than one long
  /// chain of operations would.
  void write_row(Point origin, Range columns, std::uint32_t* HWY_RESTRICT ticks) const {
    const Pace pace = model_.host_pace();
    const std::int32_t* x = &model_.x[columns.begin];
    const std::int32_t* y = &model_.y[columns.begin];
    const std::int32_t* z = &model_.z[columns.begin];
    const std::size_t count = columns.size();
    std::array<float, block_columns> steps;
    const auto measure = [&]<bool AsGlobal>() {
      for (std::size_t i = 0; i < count; ++i) {
        steps[i] = steps_between<AsGlobal>(origin, {x[i], y[i], z[i]}, pace.curvature);
      }
    };
    if (Global && farthest_ > short_arc_steps) {
      measure.template operator()<Global>();
    } else {
      measure.template operator()<false>();  // whatever this gets wrong is out of reach anyway
    }
    for (std::size_t i = 0; i < count; ++i) {
      ticks[i] = whole_seconds(seconds_for<Table>(steps[i], pace));
    }
  }

  const SpeedModel& model_;
  double limit_ = -1;
  float farthest_ = 0;
  alignas(64) std::array<std::uint32_t, group_rows * block_columns> ticks_{};
};

std::unique_ptr<RowReader> make_speed_reader(const SpeedModel& model) {
  return with_pace_flags(model.host_pace(), [&]<bool Global, bool Table>() {
    return std::unique_ptr<RowReader>(std::make_unique<SpeedReader<Global, Table>>(model));
  });
}

}  // namespace
}  // namespace cityties::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cityties::cpu {

HWY_EXPORT(make_speed_reader);

std::unique_ptr<RowReader> make_speed_reader(const SpeedModel& model) {
  return HWY_DYNAMIC_DISPATCH(make_speed_reader)(model);
}

}  // namespace cityties::cpu
#endif
