#include "cpu/stored_times.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/stored_times.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cityties::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Values are taken a piece at a time, which stays in the first-level cache.
constexpr std::size_t piece_size = 2048;

template <class T>
using Buffer = std::array<T, piece_size>;

/// Returns the values with each marker replaced by no_way, in `buffer` if need be.
template <class T>
std::span<const T> without_markers(std::span<const T> values, std::span<const double> markers,
                                   Buffer<T>& buffer) {
  for (const double marker : markers) {
    constexpr auto lowest = static_cast<double>(std::numeric_limits<T>::lowest());
    constexpr auto highest = static_cast<double>(std::numeric_limits<T>::max());
    // The largest float32 is usually printed as 3.4028235e38, which is slightly beyond it, so a
    // marker gets some slack.
    constexpr double slack = std::is_same_v<T, float> ? 1 + 0x1p-25 : 1;
    const bool in_range = std::is_floating_point_v<T> ? std::abs(marker) <= slack * highest
                                                      : marker >= lowest && marker < highest &&
                                                            marker == std::floor(marker);
    if (in_range) {
      const auto typed = static_cast<T>(std::clamp(marker, lowest, highest));
      for (std::size_t i = 0; i < values.size(); ++i) {
        buffer[i] = values[i] == typed ? no_way<T> : values[i];
      }
      values = {buffer.data(), values.size()};
    }
  }
  return values;
}

/// Calls visit(offset, piece) on pieces of a built-in type, with no_way for the markers.
template <class T, class Visit>
void for_each_piece(std::span<const T> values, std::span<const double> markers,
                    const Visit& visit) {
  for (std::size_t offset = 0; offset < values.size(); offset += piece_size) {
    const auto piece = values.subspan(offset, std::min(piece_size, values.size() - offset));
    if constexpr (std::is_same_v<T, Half>) {
      Buffer<float> widened;
      for (std::size_t i = 0; i < piece.size(); ++i) {
        widened[i] = hwy::F32FromF16Mem(&piece[i]);
      }
      visit(offset, without_markers<float>({widened.data(), piece.size()}, markers, widened));
    } else {
      Buffer<T> buffer;
      visit(offset, without_markers(piece, markers, buffer));
    }
  }
}

/// Returns whether all the times lie on a grid. A time does if the nearest multiple of
/// 1/steps_per_unit rounds to it in its own type.
template <class T>
bool lies_on_grid(std::span<const T> times, std::uint32_t steps_per_unit) {
  const hn::ScalableTag<T> tag;
  const auto steps = hn::Set(tag, static_cast<T>(steps_per_unit));
  auto off_grid = hn::MaskFalse(tag);
  for (std::size_t i = 0; i < times.size(); i += hn::Lanes(tag)) {
    const auto time = hn::LoadN(tag, &times[i], times.size() - i);
    const auto nearest = hn::Div(hn::Round(hn::Mul(time, steps)), steps);
    off_grid = hn::Or(off_grid, hn::Or(hn::Lt(time, nearest), hn::Gt(time, nearest)));
  }
  return hn::AllFalse(tag, off_grid);
}

/// The grids that are tried are whole units, tenths, sixtieths (seconds among minutes), hundredths,
/// and mixes of them.
template <class T>
std::uint32_t refine_grid(std::span<const T> times, std::uint32_t steps_per_unit) {
  for (const std::uint32_t finer : {1, 10, 60, 100, 300}) {
    if (steps_per_unit != 0 && finer % steps_per_unit == 0 && lies_on_grid(times, finer)) {
      return finer;
    }
  }
  return 0;
}

template <class T>
void scan_piece(std::span<const T> times, TimeStatistics& statistics) {
  const hn::ScalableTag<T> tag;
  const auto none = hn::Set(tag, no_way<T>);
  auto lowest = hn::Zero(tag);
  auto highest = hn::Zero(tag);
  std::size_t present = 0;
  std::size_t zeros = 0;
  const auto take = [&](hn::Vec<decltype(tag)> time) HWY_ATTR {
    const auto has_time = hn::Lt(time, none);
    const auto known = hn::IfThenElseZero(has_time, time);
    present += hn::CountTrue(tag, has_time);
    zeros += hn::CountTrue(tag, hn::Eq(time, hn::Zero(tag)));
    lowest = hn::Min(lowest, known);
    highest = hn::Max(highest, known);
  };
  std::size_t i = 0;
  for (; i + hn::Lanes(tag) <= times.size(); i += hn::Lanes(tag)) {
    take(hn::LoadU(tag, &times[i]));
  }
  take(hn::LoadNOr(none, tag, times.data() + i, times.size() - i));

  statistics.present += present;
  statistics.zeros += zeros;
  statistics.largest =
      std::max(statistics.largest, static_cast<double>(hn::ReduceMax(tag, highest)));
  statistics.any_negative =
      statistics.any_negative || static_cast<double>(hn::ReduceMin(tag, lowest)) < 0;
  if constexpr (std::is_floating_point_v<T>) {
    statistics.steps_per_unit = refine_grid(times, statistics.steps_per_unit);
  }
}

template <class T, class Time>
void convert_piece(std::span<const T> times, std::uint32_t steps_per_unit,
                   Time* HWY_RESTRICT converted) {
  for (std::size_t i = 0; i < times.size(); ++i) {
    const bool has_time = times[i] < no_way<T>;
    const T known = has_time ? times[i] : T{0};
    Time time{};
    if constexpr (std::is_floating_point_v<Time>) {
      time = static_cast<Time>(known);
    } else if constexpr (std::is_floating_point_v<T>) {
      const T ticks = std::nearbyint(known * static_cast<T>(steps_per_unit));
      time = static_cast<Time>(static_cast<std::int32_t>(ticks));
    } else {
      time = static_cast<Time>(static_cast<std::uint32_t>(+known) * steps_per_unit);
    }
    converted[i] = has_time ? time : no_way<Time>;
  }
}

void add_to_statistics(const Numbers& values, std::span<const double> markers,
                       TimeStatistics& statistics) {
  const auto add_piece = [&](std::size_t /*offset*/, auto piece) { scan_piece(piece, statistics); };
  std::visit([&](auto typed) { for_each_piece(typed, markers, add_piece); }, values);
}

template <class T>
void mark_piece(std::span<const T> times, std::uint8_t* HWY_RESTRICT marks) {
  for (std::size_t i = 0; i < times.size(); ++i) {
    marks[i] |= times[i] < no_way<T> ? 1 : 0;
  }
}

void mark_times(const Numbers& values, std::span<const double> markers, std::uint8_t* marks) {
  const auto mark = [&](std::size_t offset, auto piece) { mark_piece(piece, marks + offset); };
  std::visit([&](auto typed) { for_each_piece(typed, markers, mark); }, values);
}

void convert_times(const Numbers& values, std::span<const double> markers, TimeType type,
                   std::uint32_t steps_per_unit, void* converted) {
  const auto write_piece = [&](std::size_t offset, auto piece) {
    with_time_type(type, [&]<class Time>(Time) {
      convert_piece(piece, steps_per_unit, static_cast<Time*>(converted) + offset);
    });
  };
  std::visit([&](auto typed) { for_each_piece(typed, markers, write_piece); }, values);
}

}  // namespace
}  // namespace cityties::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cityties::cpu {

HWY_EXPORT(add_to_statistics);
HWY_EXPORT(mark_times);
HWY_EXPORT(convert_times);

void TimeStatistics::merge(const TimeStatistics& other) {
  present += other.present;
  zeros += other.zeros;
  largest = std::max(largest, other.largest);
  any_negative = any_negative || other.any_negative;
  steps_per_unit = std::lcm(steps_per_unit, other.steps_per_unit);
}

void add_to_statistics(const Numbers& values, std::span<const double> markers,
                       TimeStatistics& statistics) {
  HWY_DYNAMIC_DISPATCH(add_to_statistics)(values, markers, statistics);
}

void mark_times(const Numbers& values, std::span<const double> markers, std::uint8_t* marks) {
  HWY_DYNAMIC_DISPATCH(mark_times)(values, markers, marks);
}

void convert_times(const Numbers& values, std::span<const double> markers, TimeType type,
                   std::uint32_t steps_per_unit, void* converted) {
  HWY_DYNAMIC_DISPATCH(convert_times)(values, markers, type, steps_per_unit, converted);
}

}  // namespace cityties::cpu
#endif
