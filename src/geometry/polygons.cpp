#include "geometry/polygons.hpp"

#include <boost/geometry/algorithms/area.hpp>
#include <boost/geometry/algorithms/centroid.hpp>
#include <boost/geometry/geometries/register/point.hpp>
#include <boost/geometry/geometries/ring.hpp>

#include <cmath>

#include "core/vectors.hpp"

BOOST_GEOMETRY_REGISTER_POINT_2D(cityties::PlanePoint, double, boost::geometry::cs::cartesian, x, y)

namespace cityties {
namespace {

using BoostRing = boost::geometry::model::ring<PlanePoint, /*ClockWise=*/false, /*Closed=*/false>;

}  // namespace

double signed_area(std::span<const PlanePoint> ring) {
  return boost::geometry::area(BoostRing(ring.begin(), ring.end()));
}

PlanePoint centroid_of(std::span<const PlanePoint> ring) {
  return boost::geometry::return_centroid<PlanePoint>(BoostRing(ring.begin(), ring.end()));
}

std::vector<PlanePoint> offsets_from(std::array<double, 2> origin,
                                     std::span<const std::array<double, 2>> ring,
                                     Coordinates coordinates) {
  return collect<PlanePoint>(ring, [&](std::array<double, 2> corner) {
    const double east = corner[0] - origin[0];
    return PlanePoint{coordinates == Coordinates::degrees ? std::remainder(east, 360) : east,
                      corner[1] - origin[1]};
  });
}

}  // namespace cityties
