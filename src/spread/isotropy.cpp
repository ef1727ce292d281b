#include "spread/isotropy.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "cityties/spread.hpp"
#include "core/refuse.hpp"
#include "core/vectors.hpp"

namespace cityties {
namespace {

struct Wedge {
  int first_eighth = 0;
  int eighths = 1;
  std::vector<std::uint32_t> nodes{};
};

std::vector<Wedge> wedges_of(std::span<const PlanePoint> points,
                             std::span<const std::uint32_t> nodes) {
  std::vector<Wedge> wedges;
  for (int eighth = 0; eighth < 8; ++eighth) {
    wedges.push_back({eighth});
  }
  for (const std::uint32_t node : nodes) {
    const double eighths = std::atan2(points[node].y, points[node].x) * 4 / std::numbers::pi;
    wedges[static_cast<std::size_t>(eighths + 8) % 8].nodes.push_back(node);
  }
  const auto size = [](const Wedge& wedge) { return wedge.nodes.size(); };
  while (wedges.size() > 1 && size(std::ranges::min(wedges, {}, size)) < 3) {
    const std::size_t small = std::ranges::min_element(wedges, {}, size) - wedges.begin();
    const std::size_t before = (small + wedges.size() - 1) % wedges.size();
    const std::size_t after = (small + 1) % wedges.size();
    const auto [kept, merged] = size(wedges[before]) <= size(wedges[after])
                                    ? std::pair(before, small)
                                    : std::pair(small, after);
    wedges[kept].eighths += wedges[merged].eighths;
    std::ranges::copy(wedges[merged].nodes, std::back_inserter(wedges[kept].nodes));
    wedges.erase(wedges.begin() + merged);
  }
  return wedges;
}

}  // namespace

std::vector<double> log_distances(std::span<const PlanePoint> points, std::uint32_t origin) {
  const std::vector<double> distances = collect(points, [&](PlanePoint point) {
    return std::hypot(point.x - points[origin].x, point.y - points[origin].y);
  });
  const double as_good_as_zero = 1e-9 * std::ranges::max(distances);
  double nearest = std::ranges::max(distances);
  for (const double distance : distances) {
    nearest = distance > as_good_as_zero ? std::min(nearest, distance) : nearest;
  }
  return collect(distances,
                 [&](double distance) { return std::log(std::max(distance, nearest / 2)); });
}

Isotropy test_isotropy(std::span<const PlanePoint> points, std::uint32_t origin,
                       std::span<const double> cases) {
  if (origin >= points.size() || cases.size() != points.size()) {
    refuse("Give cases for each of the {} nodes, and an origin among them.", points.size());
  }
  Isotropy test{.points = collect<PlanePoint>(points, [&](PlanePoint point) {
                  return PlanePoint{point.x - points[origin].x, point.y - points[origin].y};
                })};
  const std::vector<double> x = log_distances(points, origin);
  const std::vector<double> y = collect(cases, [](double count) { return std::log1p(count); });
  std::vector<std::uint32_t> others = indices_below(points.size());
  std::erase(others, origin);
  test.line = regress(pick(x, others), pick(y, others));
  for (const Wedge& wedge : wedges_of(test.points, others)) {
    const LineFit line = regress(pick(x, wedge.nodes), pick(y, wedge.nodes));
    // Nodes that are all at the same distance determine no line, so their sector cannot disagree.
    const bool agrees = std::isnan(line.slope) ||
                        (line.slope_interval().overlaps(test.line.slope_interval()) &&
                         line.intercept_interval().overlaps(test.line.intercept_interval()));
    test.sectors.push_back(
        {45.0 * wedge.first_eighth, 45.0 * (wedge.first_eighth + wedge.eighths), line, agrees});
  }
  test.isotropic = test.sectors.size() > 1 && !std::isnan(test.line.slope) &&
                   std::ranges::all_of(test.sectors, &Sector::agrees);
  return test;
}

}  // namespace cityties
