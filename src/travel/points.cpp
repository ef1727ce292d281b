#include "travel/points.hpp"

#include <algorithm>
#include <cmath>

#include "core/refuse.hpp"
#include "travel/geometry.hpp"

namespace cityties {
namespace {

/// A whole number of kilometres, so that whole metres stay whole.
double centre_of(const std::vector<double>& metres) {
  constexpr double widest_m = 16e6;
  const auto [low, high] = std::ranges::minmax(metres);
  if (high - low > widest_m) {
    refuse("The places span {:.0f} km, past the limit of {:.0f}. Check their unit.",
           (high - low) / 1000, widest_m / 1000);
  }
  return 1000 * std::round((low + high) / 2000);
}

}  // namespace

Points points_of(const Places& places) {
  check_places(places);
  Position centre{};
  if (places.coordinates == Coordinates::metres) {
    centre = {centre_of(places.x), centre_of(places.y), 0};
  }
  Points points;
  for (std::size_t place = 0; place < places.size(); ++place) {
    const Position position = position_of(places, place);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double steps = (position[axis] - centre[axis]) * steps_per_metre;
      points[axis].push_back(static_cast<std::int32_t>(std::lrint(steps)));
    }
  }
  return points;
}

float curvature_of(const Places& places) {
  const double diameter = 2 * earth_radius_m * steps_per_metre;
  return places.coordinates == Coordinates::degrees ? static_cast<float>(1 / (diameter * diameter))
                                                    : 0;
}

double span_km(const Points& points) {
  const auto extent = [](const std::vector<std::int32_t>& axis) {
    const auto [low, high] = std::ranges::minmax(axis);
    return static_cast<double>(high - low) / steps_per_metre / 1000;
  };
  return std::hypot(extent(points[0]), extent(points[1]), extent(points[2]));
}

/// Interleaves the top 21 bits of the coordinates.
std::uint64_t morton_key(Point point) {
  const auto spread = [](std::int32_t coordinate) {
    std::uint64_t bits = (static_cast<std::uint32_t>(coordinate) + (1U << 30)) >> 10;
    bits = (bits | bits << 32) & 0x001f'0000'0000'ffff;
    bits = (bits | bits << 16) & 0x001f'0000'ff00'00ff;
    bits = (bits | bits << 8) & 0x100f'00f0'0f00'f00f;
    bits = (bits | bits << 4) & 0x10c3'0c30'c30c'30c3;
    return (bits | bits << 2) & 0x1249'2492'4924'9249;
  };
  return spread(point.x) | spread(point.y) << 1 | spread(point.z) << 2;
}

}  // namespace cityties
