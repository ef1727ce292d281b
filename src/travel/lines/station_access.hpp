#pragma once

// Getting to and from stations. Each is reached through its three nearest connected zones, where a
// zone is connected if it has a trip to or from some other zone.

#include <cstddef>
#include <vector>

#include "cityties/lines.hpp"
#include "travel/source.hpp"

namespace cityties {

/// In seconds, with no_trip where there is no way.
struct StationAccess {
  /// [zone][station]: the best, over the station's zones, of the trip there and the walk.
  std::vector<float> access;
  /// [station][zone]: the same in the other direction.
  std::vector<float> egress;
  /// By station, nearest first.
  std::vector<StationWalk> walks;
};

/// The arrays have room for `padded_stations`, of which those past the last cannot be reached.
StationAccess find_station_access(const Context& context, const TravelSource& base,
                                  const Places& zones, const Places& stations,
                                  std::size_t padded_stations);

}  // namespace cityties
