#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cityties/places.hpp"

namespace cityties {

/// Returns the logarithm of each node's distance from the origin. A node that lies on the origin is
/// put at half the nearest other's distance.
std::vector<double> log_distances(std::span<const PlanePoint> points, std::uint32_t origin);

}  // namespace cityties
