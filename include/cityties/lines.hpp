#pragma once

#include <cstddef>
#include <vector>

#include "cityties/context.hpp"
#include "cityties/duration.hpp"
#include "cityties/network.hpp"
#include "cityties/places.hpp"
#include "cityties/travel.hpp"

namespace cityties {

/// The most stations that links may join.
inline constexpr std::size_t max_stations = 2400;

struct RailLines {
  Places stations{};
  /// Of all the lines, which join where they share a station.
  std::vector<Link> links{};
  /// Once per trip.
  Duration wait{};
};

/// Each trip takes the better of its time in `base` and the best over all pairs of different
/// stations: by `base` to the zone nearest the first, a walk, the wait, the ride, a walk, and by
/// `base` from the zone nearest the second. The sum is rounded up to whole seconds.
/// Memory is proportional to zones times stations.
TravelTimes add_lines(const Context& context, const TravelTimes& base, const Places& zones,
                      const RailLines& lines);

}  // namespace cityties
