#include "travel/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <span>
#include <utility>

#include "cityties/network.hpp"
#include "core/refuse.hpp"
#include "travel/selection.hpp"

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
