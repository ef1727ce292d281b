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
  /// The links of all the lines. Lines connect where they share a station.
  std::vector<Link> links{};
  /// The wait for a train, which is added once to each trip.
  Duration wait{};
  /// The stations' names, which only reports use. It may be empty.
  std::vector<std::string> station_ids{};
  IdSource station_id_source{};
};

/// The walk between a station and one of the zones through which it is reached.
struct StationWalk {
  std::uint32_t station = 0;
  std::uint32_t zone = 0;
  double metres = 0;
  double seconds = 0;
};

struct JoinedLines {
  TravelTimes times;
  /// The walks of each station that has a link, starting with its nearest zone.
  std::vector<StationWalk> walks{};
};

/// Adds rail lines to a city's travel times. Each trip takes the better of its time in `base` and
/// the best trip by rail. A trip by rail uses two different stations, and consists of the way to
/// the first, the wait, the ride, and the way on from the second, rounded up to whole seconds.
///
/// The way to a station goes by `base` to one of its three nearest zones, whichever is best, and
/// then on foot. The way from a station is the reverse. Only zones that have a trip to or from
/// another are used for this, and a zone counts as 0 from itself.
///
/// A zone's time to itself never changes. Memory is proportional to zones times stations.
JoinedLines join_lines(const Context& context, const TravelTimes& base, const Places& zones,
                       const RailLines& lines);

inline TravelTimes add_lines(const Context& context, const TravelTimes& base, const Places& zones,
                             const RailLines& lines) {
  return join_lines(context, base, zones, lines).times;
}

}  // namespace cityties
