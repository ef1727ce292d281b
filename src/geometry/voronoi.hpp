#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cityties/places.hpp"

namespace cityties {

/// Moves and scales the points without changing their shape, so that their longer side spans 0.05
/// to 0.95.
std::vector<PlanePoint> into_unit_square(std::span<const PlanePoint> points);

/// Returns, for each point, the points whose Voronoi cells share a side with its own. On a square
/// grid there are four. Among points that coincide, one gets the neighbours, and the others get
/// only that one.
std::vector<std::vector<std::uint32_t>> delaunay_neighbours(std::span<const PlanePoint> points);

/// Returns each point's Voronoi cell as an anticlockwise polygon, clipped to the unit square. The
/// points must lie in that square.
std::vector<std::vector<PlanePoint>> voronoi_cells(std::span<const PlanePoint> points);

}  // namespace cityties
