#pragma once

// The time of a trip by rail is the least, over stations u, of the time to arrive at u from the
// origin plus the time to go on from u to the destination. That is a min-plus matrix product.
// Destinations are taken in small groups called tiles, and bounds on each tile's times rule out
// most stations before any pair is looked at.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

#include "common/rows.hpp"
#include "common/speed_model.hpp"

namespace cityties {

inline constexpr std::uint32_t rail_tile = 32;

/// This many seconds means that there is no way. The sum of two of them is still a finite float.
inline constexpr float no_trip = 1e30F;

/// Says how to convert times from the base source, which is the city without the new lines, and
/// times by rail into one common type.
struct RailScale {
  TimeType base_type = TimeType::ticks32;
  /// A value of 1 in the base source is this many seconds.
  float base_seconds = 1;
  /// If the base has ticks, these are the result's ticks in one of the base's, and in one second.
  std::uint32_t ticks_per_base = 1;
  std::uint32_t ticks_per_second = 1;
  /// If the base has floats, this is the number of seconds in their unit.
  double unit_seconds = 1;
  /// Longer trips by rail would overflow, and are not taken.
  float longest_seconds = 0;

  [[nodiscard]] TimeType type() const {
    return is_ticks(base_type) ? TimeType::ticks32 : base_type;
  }
};

template <class Base>
using RailTime = std::conditional_t<std::is_integral_v<Base>, std::uint32_t, Base>;

/// Returns an upper bound on the base's time in seconds, which a trip by rail must beat to be
/// taken.
template <class Base>
CITYTIES_SHARED float seconds_to_beat(Base time, const RailScale& scale) {
  return time < no_way<Base> ? static_cast<float>(time) * scale.base_seconds * 1.000001F : no_trip;
}

template <class Base>
CITYTIES_SHARED RailTime<Base> better_time(Base time, float rail_seconds, const RailScale& scale) {
  using Time = RailTime<Base>;
  const bool has_trip = rail_seconds <= scale.longest_seconds;
  const std::uint32_t seconds = whole_seconds(has_trip ? rail_seconds : 0.0F);
  Time by_base = time;
  Time by_rail{};
  if constexpr (std::is_integral_v<Base>) {
    by_base *= scale.ticks_per_base;
    by_rail = seconds * scale.ticks_per_second;
  } else {
    by_rail = static_cast<Time>(static_cast<std::int32_t>(seconds) / scale.unit_seconds);
  }
  by_base = time < no_way<Base> ? by_base : no_way<Time>;
  by_rail = has_trip ? by_rail : no_way<Time>;
  return by_rail < by_base ? by_rail : by_base;
}

/// The two halves of every trip by rail, held in host memory. All times are in seconds.
struct RailTrips {
  RailScale scale;
  std::uint32_t zones = 0;
  /// The number of stations, padded to a multiple of rail_tile.
  std::uint32_t stations = 0;
  /// The time from a zone to a station by rail, having boarded at another, indexed [row][station].
  std::shared_ptr<const std::vector<float>> arrivals;
  /// For each zone, its row in `arrivals`.
  std::vector<std::uint32_t> arrival_rows;
  /// The time from a station on to a zone, indexed [tile][station][zone in the tile].
  std::vector<float> onward{};
  /// The least and the greatest onward time within each tile, indexed [tile][station].
  std::vector<float> least_onward{};
  std::vector<float> most_onward{};
};

}  // namespace cityties
