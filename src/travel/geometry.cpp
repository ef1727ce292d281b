#include "travel/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <span>
#include <utility>

#include "cityties/network.hpp"
#include "core/refuse.hpp"
#include "core/vectors.hpp"

namespace cityties {
namespace {

double squared_chord(const Position& from, const Position& to) {
  double sum = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    sum += (to[axis] - from[axis]) * (to[axis] - from[axis]);
  }
  return sum;
}

/// A k-d tree in one array: each span is split at its middle site, along that site's axis.
struct Site {
  Position position;
  std::uint32_t index;
  std::uint32_t axis = 0;
};

void build_tree(std::span<Site> sites) {
  if (sites.size() < 2) {
    return;
  }
  const auto extent = [&](std::uint32_t axis) {
    const auto [low, high] =
        std::ranges::minmax(sites, {}, [&](const Site& site) { return site.position[axis]; });
    return high.position[axis] - low.position[axis];
  };
  const std::uint32_t axis = std::ranges::max({0U, 1U, 2U}, {}, extent);
  const std::size_t middle = sites.size() / 2;
  std::ranges::nth_element(sites, sites.begin() + middle, {},
                           [&](const Site& site) { return site.position[axis]; });
  sites[middle].axis = axis;
  build_tree(sites.first(middle));
  build_tree(sites.subspan(middle + 1));
}

/// `best` is a squared chord and an index.
void search_tree(std::span<const Site> sites, const Position& target,
                 std::pair<double, std::uint32_t>& best) {
  if (sites.empty()) {
    return;
  }
  const std::size_t middle = sites.size() / 2;
  const Site& site = sites[middle];
  best = std::min(best, {squared_chord(site.position, target), site.index});
  const double offset = target[site.axis] - site.position[site.axis];
  const auto below = sites.first(middle);
  const auto above = sites.subspan(middle + 1);
  search_tree(offset < 0 ? below : above, target, best);
  if (offset * offset <= best.first) {
    search_tree(offset < 0 ? above : below, target, best);
  }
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

double walking_seconds(double metres) {
  return metres * 3.6 / walking_km_per_hour;
}

std::vector<Nearest> find_nearest(const Places& places, const Places& candidates) {
  check_places(places);
  check_places(candidates);
  if (places.coordinates != candidates.coordinates) {
    refuse("One set of places is in degrees and the other in metres. Give both in the same.");
  }
  std::vector<Site> sites;
  for (std::uint32_t i = 0; i < candidates.size(); ++i) {
    sites.push_back({.position = position_of(candidates, i), .index = i});
  }
  build_tree(sites);
  std::vector<Nearest> nearest;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Position position = position_of(places, i);
    std::pair<double, std::uint32_t> best{std::numeric_limits<double>::infinity(), 0};
    search_tree(sites, position, best);
    nearest.push_back({best.second, metres_between(position, position_of(candidates, best.second),
                                                   places.coordinates)});
  }
  return nearest;
}

}  // namespace cityties
