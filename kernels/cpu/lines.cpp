#include "cpu/lines.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>
#include <vector>

#include "core/vectors.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/lines.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cityties::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using SecondsTag = hn::CappedTag<float, rail_tile / 2>;

/// The times from a group of origins to one tile, indexed [row][zone in the tile].
using TileSeconds = std::array<std::array<float, rail_tile>, group_rows>;

/// Finds the best trips from a group's origins to one tile, trying only the listed stations. Eight
/// running minima stay in registers. `arrivals` is indexed [station][row].
void best_trips(const float* arrivals, const float* onward, std::span<const std::uint32_t> stations,
                TileSeconds& best) {
  static_assert(group_rows == 4);
  const SecondsTag tag;
  const std::size_t lanes = hn::Lanes(tag);
  for (std::size_t first = 0; first < rail_tile; first += 2 * lanes) {
    const auto none = hn::Set(tag, no_trip);
    auto left0 = none, left1 = none, left2 = none, left3 = none;
    auto right0 = none, right1 = none, right2 = none, right3 = none;
    for (const std::size_t station : stations) {
      const auto left = hn::LoadU(tag, onward + station * rail_tile + first);
      const auto right = hn::LoadU(tag, onward + station * rail_tile + first + lanes);
      const auto improve = [&](std::size_t row, auto& best_left, auto& best_right) HWY_ATTR {
        const auto arrival = hn::Set(tag, arrivals[station * group_rows + row]);
        best_left = hn::Min(best_left, hn::Add(arrival, left));
        best_right = hn::Min(best_right, hn::Add(arrival, right));
      };
      improve(0, left0, right0);
      improve(1, left1, right1);
      improve(2, left2, right2);
      improve(3, left3, right3);
    }
    const auto store = [&](std::size_t row, auto best_left, auto best_right) HWY_ATTR {
      hn::StoreU(best_left, tag, &best[row][first]);
      hn::StoreU(best_right, tag, &best[row][first + lanes]);
    };
    store(0, left0, right0);
    store(1, left1, right1);
    store(2, left2, right2);
    store(3, left3, right3);
  }
}

template <class Base>
class RailReader final : public RowReader {
 public:
  RailReader(const RailTrips& trips, std::unique_ptr<RowReader> base)
      : trips_(trips),
        base_(std::move(base)),
        arrivals_(std::size_t{group_rows} * trips.stations),
        earliest_(trips.stations),
        latest_(trips.stations),
        candidates_(trips.stations) {}

  void read(const RowRequest& request, const BlockVisitor& visit) override {
    const RailScale& scale = trips_.scale;
    const auto [origins, destinations, limit] = request;
    const std::size_t width = destinations.size();
    base_rows_.resize(group_rows * width);
    rows_.resize(group_rows * width);
    read_whole_rows(*base_, scale.base_type, {origins, destinations, limit / scale.ticks_per_base},
                    base_rows_.data());
    gather_arrivals(origins);

    const double limit_seconds = limit * scale.unit_seconds / scale.ticks_per_second;
    const auto longest =
        static_cast<float>(std::min<double>(1.000001 * limit_seconds + 1, scale.longest_seconds));
    for (Range columns{0, destinations.begin}; columns.end < destinations.end;) {
      const std::uint32_t tile = columns.end / rail_tile;
      columns = {columns.end, std::min(destinations.end, (tile + 1) * rail_tile)};
      write_tile(origins.size(), columns, columns.begin - destinations.begin, width, longest);
    }
    // A zone's time to itself never changes.
    for (std::uint32_t origin = origins.begin; origin < origins.end; ++origin) {
      if (destinations.contains(origin)) {
        const std::size_t own = (origin - origins.begin) * width + (origin - destinations.begin);
        rows_[own] = better_time(base_rows_[own], no_trip, scale);
      }
    }
    visit({.data = rows_.data(), .stride = width, .columns = destinations});
  }

 private:
  /// Copies the origins' arrival times side by side. A group of fewer than four origins repeats its
  /// last.
  void gather_arrivals(Range origins) {
    const std::size_t stations = trips_.stations;
    std::ranges::fill(earliest_, no_trip);
    std::ranges::fill(latest_, 0.0F);
    for (std::uint32_t row = 0; row < group_rows; ++row) {
      const std::uint32_t origin = std::min(origins.begin + row, origins.end - 1);
      const float* arrivals = &(*trips_.arrivals)[trips_.arrival_rows[origin] * stations];
      for (std::size_t station = 0; station < stations; ++station) {
        arrivals_[station * group_rows + row] = arrivals[station];
        earliest_[station] = std::min(earliest_[station], arrivals[station]);
        latest_[station] = std::max(latest_[station], arrivals[station]);
      }
    }
  }

  /// Returns the stations that could give some pair of the tile a time within `to_beat`.
  std::span<const std::uint32_t> find_candidates(std::size_t tile, float to_beat) {
    const SecondsTag tag;
    const std::size_t stations = trips_.stations;
    const float* most = &trips_.most_onward[tile * stations];
    const float* least = &trips_.least_onward[tile * stations];
    const auto sum_at = [&](const float* a, const float* b, std::size_t i) HWY_ATTR {
      return hn::Add(hn::LoadU(tag, a + i), hn::LoadU(tag, b + i));
    };
    // No pair's best trip is longer than the worst pair's trip through any one station.
    auto bound = hn::Set(tag, to_beat);
    for (std::size_t i = 0; i < stations; i += hn::Lanes(tag)) {
      bound = hn::Min(bound, sum_at(latest_.data(), most, i));
    }
    bound = hn::MinOfLanes(tag, bound);
    const float* onward = onward_of(tile);
    std::uint32_t* next = candidates_.data();
    for (std::size_t first = 0; first < stations; first += 64) {
      std::uint64_t may_win = 0;
      for (std::size_t i = 0; i < std::min<std::size_t>(64, stations - first);
           i += hn::Lanes(tag)) {
        may_win |= hn::BitsFromMask(tag, hn::Le(sum_at(earliest_.data(), least, first + i), bound))
                   << i;
      }
      for (; may_win != 0; may_win &= may_win - 1) {
        const std::size_t station = first + std::countr_zero(may_win);
        *next++ = station;
        // These addresses are too scattered for the processor to prefetch by itself.
        __builtin_prefetch(onward + station * rail_tile);
        __builtin_prefetch(onward + station * rail_tile + rail_tile / 2);
        __builtin_prefetch(onward + station * rail_tile + rail_tile - 1);
      }
    }
    return {candidates_.data(), next};
  }

  [[nodiscard]] const float* onward_of(std::size_t tile) const {
    return &trips_.onward[tile * trips_.stations * rail_tile];
  }

  void write_tile(std::size_t rows, Range columns, std::size_t offset, std::size_t stride,
                  float longest) {
    const RailScale scale = trips_.scale;
    const std::size_t count = columns.size();
    Base slowest = 0;
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t i = 0; i < count; ++i) {
        const Base time = base_rows_[row * stride + offset + i];
        slowest = std::max(slowest, time < no_way<Base> ? time : no_way<Base>);
      }
    }
    const std::size_t tile = columns.begin / rail_tile;
    TileSeconds best;
    best_trips(arrivals_.data(), onward_of(tile),
               find_candidates(tile, std::min(longest, seconds_to_beat(slowest, scale))), best);
    for (std::size_t row = 0; row < rows; ++row) {
      const Base* HWY_RESTRICT base = &base_rows_[row * stride + offset];
      RailTime<Base>* HWY_RESTRICT times = &rows_[row * stride + offset];
      const float* by_rail = &best[row][columns.begin % rail_tile];
      for (std::size_t i = 0; i < count; ++i) {
        times[i] = better_time(base[i], by_rail[i], scale);
      }
    }
  }

  const RailTrips& trips_;
  std::unique_ptr<RowReader> base_;
  std::vector<Base> base_rows_;
  std::vector<RailTime<Base>> rows_;
  /// The group's arrival times, indexed [station][row], and then each station's earliest and
  /// latest.
  std::vector<float> arrivals_;
  std::vector<float> earliest_;
  std::vector<float> latest_;
  std::vector<std::uint32_t> candidates_;
};

std::unique_ptr<RowReader> make_rail_reader(const RailTrips& trips, const ReaderFactory& base) {
  return with_time_type(trips.scale.base_type, [&]<class Base>(Base) -> std::unique_ptr<RowReader> {
    return std::make_unique<RailReader<Base>>(trips, base());
  });
}

void ride(std::span<float> rows, std::span<const float> rides, std::size_t stations) {
  const std::vector<std::uint32_t> all = indices_below(stations);
  std::vector<float> boarding(group_rows * stations);
  TileSeconds best;
  for (std::size_t first = 0; first < rows.size(); first += group_rows * stations) {
    const std::size_t count = std::min<std::size_t>(group_rows, (rows.size() - first) / stations);
    for (std::size_t row = 0; row < count; ++row) {
      for (std::size_t station = 0; station < stations; ++station) {
        boarding[station * group_rows + row] = rows[first + row * stations + station];
      }
    }
    for (std::size_t to = 0; to < stations; to += rail_tile) {
      best_trips(boarding.data(), &rides[to * stations], all, best);
      for (std::size_t row = 0; row < count; ++row) {
        std::ranges::copy(best[row], &rows[first + row * stations + to]);
      }
    }
  }
}

}  // namespace
}  // namespace cityties::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cityties::cpu {

HWY_EXPORT(make_rail_reader);
HWY_EXPORT(ride);

std::unique_ptr<RowReader> make_rail_reader(const RailTrips& trips, const ReaderFactory& base) {
  return HWY_DYNAMIC_DISPATCH(make_rail_reader)(trips, base);
}

void ride(std::span<float> rows, std::span<const float> rides, std::size_t stations) {
  HWY_DYNAMIC_DISPATCH(ride)(rows, rides, stations);
}

}  // namespace cityties::cpu
#endif
