#include "geometry/points.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/refuse.hpp"
#include "geometry/places.hpp"

namespace cityties {
namespace {

/// Returns the middle of the coordinates, rounded to a kilometre so that subtracting it leaves
/// whole metres whole.
double centre_of(const std::vector<double>& metres) {
  constexpr double widest_m = 16e6;
  const auto [low, high] = std::ranges::minmax(metres);
  if (high - low > widest_m) {
    refuse("The places span {:.0f} km, past the limit of {:.0f}. Check their unit.",
           (high - low) / 1000, widest_m / 1000);
  }
  return 1000 * std::round((low + high) / 2000);
}

struct Leaf {
  std::array<std::int32_t, 3> at;
  std::uint32_t place;
};

/// Splits the points recursively across the longest side of their box. The first part's size is a
/// power of two.
void split_by_place(std::span<Leaf> leaves) {
  if (leaves.size() <= 4) {
    return;
  }
  std::array<std::int32_t, 3> low = leaves[0].at;
  std::array<std::int32_t, 3> high = low;
  for (const Leaf& leaf : leaves) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], leaf.at[axis]);
      high[axis] = std::max(high[axis], leaf.at[axis]);
    }
  }
  const int longest =
      std::ranges::max({0, 1, 2}, {}, [&](int axis) { return high[axis] - low[axis]; });
  const std::size_t middle = std::bit_floor(leaves.size() - 1);
  std::ranges::nth_element(leaves, leaves.begin() + middle, {},
                           [&](const Leaf& leaf) { return leaf.at[longest]; });
  split_by_place(leaves.first(middle));
  split_by_place(leaves.subspan(middle));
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

void order_by_place(std::span<std::uint32_t> places, const std::vector<std::int32_t>& x,
                    const std::vector<std::int32_t>& y, const std::vector<std::int32_t>& z) {
  std::vector<Leaf> leaves;
  leaves.reserve(places.size());
  for (const std::uint32_t place : places) {
    leaves.push_back({{x[place], y[place], z[place]}, place});
  }
  split_by_place(leaves);
  std::ranges::transform(leaves, places.begin(), &Leaf::place);
}

}  // namespace cityties
