#pragma once

// Finds the times between zones and stations. A station is reached through its three nearest
// connected zones, where a zone is connected if it has a trip to or from some other zone.

#include <cstddef>
#include <vector>

#include "cityties/lines.hpp"
#include "travel/source.hpp"

namespace cityties {

/// The times between zones and stations in seconds, with no_trip where there is no way.
struct StationAccess {
  /// The time from a zone to a station, indexed [zone][station]. It is the best, over the station's
  /// zones, of the trip to that zone plus the walk.
  std::vector<float> access;
  /// The time from a station to a zone, found in the same way and indexed [station][zone].
  std::vector<float> egress;
  /// The walks of each station in turn, nearest zone first.
  std::vector<StationWalk> walks;
};

/// Finds the times between all zones and stations. The arrays have room for `padded_stations`, and
/// the padding cannot be reached.
StationAccess find_station_access(const Context& context, const TravelSource& base,
                                  const Places& zones, const Places& stations,
                                  std::size_t padded_stations);

}  // namespace cityties
