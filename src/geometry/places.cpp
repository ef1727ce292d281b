#include "geometry/places.hpp"

#include <boost/geometry.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>
#include <utility>

#include "core/refuse.hpp"
#include "core/vectors.hpp"
#include "statistics/averages.hpp"

namespace cityties {
namespace {

double squared_chord(const Position& from, const Position& to) {
  double sum = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    sum += (to[axis] - from[axis]) * (to[axis] - from[axis]);
  }
  return sum;
}

namespace spatial = boost::geometry::index;
using TreePoint = boost::geometry::model::point<double, 3, boost::geometry::cs::cartesian>;
using Site = std::pair<TreePoint, std::uint32_t>;

TreePoint tree_point(const Position& position) {
  return {position[0], position[1], position[2]};
}

}  // namespace

Places Places::select(std::span<const std::uint32_t> chosen) const {
  return {.coordinates = coordinates, .x = pick(x, chosen), .y = pick(y, chosen)};
}

void check_places(const Places& places) {
  if (places.x.size() != places.y.size()) {
    refuse("There are {} x and {} y coordinates. Give both for each place.", places.x.size(),
           places.y.size());
  }
  const bool in_degrees = places.coordinates == Coordinates::degrees;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (!(std::abs(places.x[i]) <= (in_degrees ? 360 : 1e9) &&
          std::abs(places.y[i]) <= (in_degrees ? 90 : 1e9))) {
      refuse("Place {} (counting from 0) is at {}, {}, which is not a {}.", i, places.x[i],
             places.y[i], in_degrees ? "longitude and latitude" : "position in metres");
    }
  }
}

Position position_of(const Places& places, std::size_t index) {
  if (places.coordinates == Coordinates::metres) {
    return {places.x[index], places.y[index], 0};
  }
  const double longitude = places.x[index] * (std::numbers::pi / 180);
  const double latitude = places.y[index] * (std::numbers::pi / 180);
  const double from_axis = earth_radius_m * std::cos(latitude);
  return {from_axis * std::cos(longitude), from_axis * std::sin(longitude),
          earth_radius_m * std::sin(latitude)};
}

double metres_between(const Position& from, const Position& to, Coordinates coordinates) {
  const double chord = std::sqrt(squared_chord(from, to));
  if (coordinates == Coordinates::metres) {
    return chord;
  }
  return 2 * earth_radius_m * std::asin(std::min(1.0, chord / (2 * earth_radius_m)));
}

std::vector<PlanePoint> kilometres_about(const Places& places, std::optional<std::size_t> centre) {
  check_places(places);
  if (places.empty()) {
    return {};
  }
  const std::vector<std::uint32_t> all = indices_below(places.size());
  const PlanePoint middle{median_of(places.x), median_of(places.y)};
  const std::size_t home = centre.value_or(std::ranges::min(all, {}, [&](std::size_t place) {
    return std::hypot(places.x[place] - middle.x, places.y[place] - middle.y);
  }));
  return collect<PlanePoint>(all, [&](std::size_t place) {
    if (places.coordinates == Coordinates::metres) {
      return PlanePoint{(places.x[place] - places.x[home]) / 1000,
                        (places.y[place] - places.y[home]) / 1000};
    }
    constexpr double radians = std::numbers::pi / 180;
    const double east = (places.x[place] - places.x[home]) * radians;
    const double from = places.y[home] * radians;
    const double to = places.y[place] * radians;
    const double bearing =
        std::atan2(std::sin(east) * std::cos(to),
                   std::cos(from) * std::sin(to) - std::sin(from) * std::cos(to) * std::cos(east));
    const double km =
        metres_between(position_of(places, home), position_of(places, place), places.coordinates) /
        1000;
    return PlanePoint{km * std::sin(bearing), km * std::cos(bearing)};
  });
}

std::vector<Nearest> find_nearest(const Places& places, const Places& candidates,
                                  std::size_t wanted) {
  check_places(places);
  check_places(candidates);
  if (places.coordinates != candidates.coordinates) {
    refuse("One set of places is in degrees and the other in metres. Give both in the same.");
  }
  const std::vector<std::uint32_t> all = indices_below(candidates.size());
  const auto positions =
      collect<Position>(all, [&](std::size_t i) { return position_of(candidates, i); });
  const spatial::rtree<Site, spatial::linear<16>> tree(
      collect<Site>(all, [&](std::uint32_t i) { return Site{tree_point(positions[i]), i}; }));
  std::vector<Nearest> nearest;
  std::vector<Site> close;
  for (std::size_t i = 0; i < places.size() && wanted > 0; ++i) {
    const Position position = position_of(places, i);
    const auto order = [&](const Site& site) {
      return std::pair(squared_chord(positions[site.second], position), site.second);
    };
    // The tree breaks ties arbitrarily. So we ask for more candidates until one is farther than the
    // last that is wanted, and break the ties ourselves.
    for (std::size_t count = wanted + 1; true; count *= 2) {
      close.clear();
      tree.query(spatial::nearest(tree_point(position), count), std::back_inserter(close));
      std::ranges::sort(close, {}, order);
      if (close.size() < count || order(close[wanted - 1]).first < order(close.back()).first) {
        break;
      }
    }
    for (const auto& [point, index] : std::span(close).first(wanted)) {
      nearest.push_back({index, metres_between(position, positions[index], places.coordinates)});
    }
  }
  return nearest;
}

}  // namespace cityties
