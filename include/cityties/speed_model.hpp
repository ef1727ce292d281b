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

/// Returns times that are computed from distances when needed, and rounded up to whole seconds.
///
/// A distance's whole kilometres are split into powers of two, and the part of 2^k km is travelled
/// at speed k, or at the last speed if there are no more. The remaining fraction of a kilometre is
/// travelled at the first speed.
TravelTimes speed_model(const Places& places, std::span<const double> km_per_hour);

}  // namespace cityties
