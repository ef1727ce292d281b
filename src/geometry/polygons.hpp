#pragma once

// Areas and centroids of polygons on a plane, computed by Boost.Geometry. A ring is the list of a
// polygon's corners in order. It may or may not repeat its first corner at the end.

#include <array>
#include <span>
#include <vector>

#include "cityties/places.hpp"

namespace cityties {

/// Returns the area inside a ring: positive if it runs anticlockwise, and negative otherwise.
double signed_area(std::span<const PlanePoint> ring);

/// Returns the centre of mass of the area inside a ring, which must not be empty. A ring that
/// encloses no area gives one of its corners.
PlanePoint centroid_of(std::span<const PlanePoint> ring);

/// Returns each corner's offset from `origin`. Longitudes go the short way round the Earth, so a
/// ring that crosses the 180th meridian stays in one piece.
std::vector<PlanePoint> offsets_from(std::array<double, 2> origin,
                                     std::span<const std::array<double, 2>> ring,
                                     Coordinates coordinates);

}  // namespace cityties
