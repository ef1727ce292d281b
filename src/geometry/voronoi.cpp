#include "geometry/voronoi.hpp"

#include <boost/polygon/point_data.hpp>
#include <boost/polygon/voronoi.hpp>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/vectors.hpp"

namespace cityties {
namespace {

/// Returns the part of a convex polygon that is nearer to `own` than to `other`.
std::vector<PlanePoint> nearer_part(std::span<const PlanePoint> polygon, PlanePoint own,
                                    PlanePoint other) {
  const auto beyond = [&](PlanePoint at) {
    return (at.x - (own.x + other.x) / 2) * (other.x - own.x) +
           (at.y - (own.y + other.y) / 2) * (other.y - own.y);
  };
  std::vector<PlanePoint> part;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const PlanePoint from = polygon[i];
    const PlanePoint to = polygon[(i + 1) % polygon.size()];
    if (beyond(from) <= 0) {
      part.push_back(from);
    }
    if ((beyond(from) <= 0) != (beyond(to) <= 0)) {
      const double share = beyond(from) / (beyond(from) - beyond(to));
      part.push_back({std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)});
    }
  }
  return part;
}

}  // namespace

std::vector<PlanePoint> into_unit_square(std::span<const PlanePoint> points) {
  const auto [left, right] = std::ranges::minmax(collect(points, &PlanePoint::x));
  const auto [bottom, top] = std::ranges::minmax(collect(points, &PlanePoint::y));
  const double scale = 0.9 / std::max({right - left, top - bottom, 1e-300});
  const PlanePoint middle{(left + right) / 2, (bottom + top) / 2};
  return collect<PlanePoint>(points, [&](PlanePoint point) {
    return PlanePoint{0.5 + scale * (point.x - middle.x), 0.5 + scale * (point.y - middle.y)};
  });
}

std::vector<std::vector<std::uint32_t>> delaunay_neighbours(std::span<const PlanePoint> points) {
  // Boost.Polygon is exact, but takes only whole coordinates.
  using Site = boost::polygon::point_data<std::int32_t>;
  const auto whole = [](double value) {
    return static_cast<std::int32_t>(std::lrint(value * 1e9));
  };
  std::vector<std::vector<std::uint32_t>> neighbours(points.size());
  std::map<Site, std::uint32_t> first_at;
  std::vector<Site> sites;
  std::vector<std::uint32_t> owners;
  for (std::uint32_t index = 0; const PlanePoint point : into_unit_square(points)) {
    const auto [first, is_new] = first_at.emplace(Site(whole(point.x), whole(point.y)), index);
    if (is_new) {
      sites.push_back(first->first);
      owners.push_back(index);
    } else {
      neighbours[index].push_back(first->second);
      neighbours[first->second].push_back(index);
    }
    ++index;
  }
  boost::polygon::voronoi_diagram<double> diagram;
  boost::polygon::construct_voronoi(sites.begin(), sites.end(), &diagram);
  for (const auto& side : diagram.edges()) {
    // Where four cells of a grid meet at a corner, rounding makes a false side a few units long,
    // which is ignored.
    const bool is_corner =
        side.is_finite() && std::hypot(side.vertex0()->x() - side.vertex1()->x(),
                                       side.vertex0()->y() - side.vertex1()->y()) < 10;
    if (!is_corner) {
      neighbours[owners[side.cell()->source_index()]].push_back(
          owners[side.twin()->cell()->source_index()]);
    }
  }
  return neighbours;
}

std::vector<std::vector<PlanePoint>> voronoi_cells(std::span<const PlanePoint> points) {
  const std::vector<std::vector<std::uint32_t>> neighbours = delaunay_neighbours(points);
  std::vector<std::vector<PlanePoint>> cells;
  for (std::size_t point = 0; point < points.size(); ++point) {
    std::vector<PlanePoint> cell{{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    for (const std::uint32_t other : neighbours[point]) {
      cell = nearer_part(cell, points[point], points[other]);
    }
    const auto is_twin = [&](std::size_t other) {
      return other < point && std::hypot(points[other].x - points[point].x,
                                         points[other].y - points[point].y) < 2e-9;
    };
    const auto twin = std::ranges::find_if(neighbours[point], is_twin);
    cells.push_back(twin == neighbours[point].end() ? cell : cells[*twin]);
  }
  return cells;
}

}  // namespace cityties
