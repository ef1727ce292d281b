#pragma once

// A trip by rail is a min-plus product: the best, over stations u, of the time to arrive at u from
// the origin plus the time to go on from u to the destination. Destinations are taken a tile at a
// time, and bounds on each tile's times rule out most stations before any pair is looked at.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

#include "common/rows.hpp"
#include "common/speed_model.hpp"

namespace cityties {

inline constexpr std::uint32_t rail_tile = 32;

/// Seconds that stand for no way. Two of them still add up to a finite float.
inline constexpr float no_trip = 1e30F;

/// How the times of the base source and trips by rail become times of one type.
struct RailScale {
  TimeType base_type = TimeType::ticks32;
  /// One of the base's numbers is this many seconds.
  float base_seconds = 1;
  /// If the base has ticks, the result's ticks in one of them, and in a second.
  std::uint32_t ticks_per_base = 1;
  std::uint32_t ticks_per_second = 1;
  /// If the base has floats, the seconds in their unit.
  double unit_seconds = 1;
  /// Longer trips by rail would overflow, and are not taken.
  float longest_seconds = 0;

  [[nodiscard]] TimeType type() const {
    return is_ticks(base_type) ? TimeType::ticks32 : base_type;
  }
};

template <class Base>
using RailTime = std::conditional_t<std::is_integral_v<Base>, std::uint32_t, Base>;

/// An upper bound on the time that a trip by rail must beat.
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

/// Trips by rail in host memory. All times are in seconds.
struct RailTrips {
  RailScale scale;
  std::uint32_t zones = 0;
  /// A multiple of rail_tile.
  std::uint32_t stations = 0;
  /// [row][station]: from a zone to the station by rail, having boarded at another.
  std::shared_ptr<const std::vector<float>> arrivals;
  /// [zone]: its row of arrivals.
  std::vector<std::uint32_t> arrival_rows;
  /// [tile][station][zone in the tile]: from the station on to the zone.
  std::vector<float> onward{};
  /// [tile][station]: the least and the most of those.
  std::vector<float> least_onward{};
  std::vector<float> most_onward{};
};

}  // namespace cityties
