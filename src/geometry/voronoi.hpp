#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cityties/places.hpp"

namespace cityties {

/// The points moved and scaled alike, so that their longer side spans 0.05 to 0.95.
std::vector<PlanePoint> into_unit_square(std::span<const PlanePoint> points);

/// [point]: those whose Voronoi cells share a side with its own, which on a square grid are four.
/// Of points that coincide, one has the neighbours and the others have only that one.
std::vector<std::vector<std::uint32_t>> delaunay_neighbours(std::span<const PlanePoint> points);

/// Anticlockwise, and cut off at the unit square, in which the points must lie.
std::vector<std::vector<PlanePoint>> voronoi_cells(std::span<const PlanePoint> points);

}  // namespace cityties
