#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "cityties/context.hpp"
#include "cityties/duration.hpp"
#include "cityties/id_source.hpp"
#include "cityties/network.hpp"
#include "cityties/places.hpp"
#include "cityties/travel.hpp"

namespace cityties {

/// The most stations that links may join.
inline constexpr std::size_t max_stations = 2400;

/// A station is reached through this many zones, by a walk in a straight line at this speed.
inline constexpr std::size_t zones_per_station = 3;
inline constexpr double station_walk_km_per_hour = 3.6;

struct RailLines {
  Places stations{};
  /// Of all the lines, which join where they share a station.
  std::vector<Link> links{};
  /// Once per trip.
  Duration wait{};
  /// For reports; may be empty.
  std::vector<std::string> station_ids{};
  IdSource station_id_source{};
};

/// Between a station and one of its zones.
struct StationWalk {
  std::uint32_t station = 0;
  std::uint32_t zone = 0;
  double metres = 0;
  double seconds = 0;
};

struct JoinedLines {
  TravelTimes times;
  /// For each station that a link joins, from its nearest zone.
  std::vector<StationWalk> walks{};
};

/// Each trip takes the better of its time in `base` and the best over all pairs of different
/// stations: the way to the first, the wait, the ride, and the way on from the second, rounded up
/// to whole seconds. The way to or from a station is the best through its three nearest zones that
/// have a trip to or from another: by `base`, in which a zone is 0 from itself, and then on foot. A
/// zone's time to itself never changes. Memory is proportional to zones times stations.
JoinedLines join_lines(const Context& context, const TravelTimes& base, const Places& zones,
                       const RailLines& lines);

inline TravelTimes add_lines(const Context& context, const TravelTimes& base, const Places& zones,
                             const RailLines& lines) {
  return join_lines(context, base, zones, lines).times;
}

}  // namespace cityties
