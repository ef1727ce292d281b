#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "cityties/places.hpp"
#include "cityties/travel.hpp"

namespace cityties {

/// Reads speeds into km/h: "40km/h", "25mph", "1.4m/s", a list such as "4,15,33" (km/h), or "v0" to
/// "v3" from Table 1 of "Great cities look small".
std::vector<double> parse_speeds(std::string_view text);

/// Times from distances, rounded up to whole seconds and never stored. Bit k of a distance's whole
/// kilometres is travelled at speed k, or at the last if there are no more, and the fraction of a
/// kilometre at the first.
TravelTimes speed_model(const Places& places, std::span<const double> km_per_hour);

}  // namespace cityties
