#include <cmath>
#include <numbers>

#include "core/refuse.hpp"
#include "core/vectors.hpp"
#include "io/gdal/gdal.hpp"

namespace cityties::io::gdal {

Projection::Projection(const Input& file, const OGRSpatialReference* system, bool keep)
    : file_(file) {
  if (system == nullptr || (system->IsProjected() == 0 && system->IsGeographic() == 0)) {
    return;
  }
  if (keep && system->IsProjected() != 0) {
    scale_ = system->GetLinearUnits();
    return;
  }
  OGRSpatialReference degrees(SRS_WKT_WGS84_LAT_LONG);
  degrees.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  gives_degrees_ = true;
  if (system->IsSame(&degrees) == 0) {
    transformation_.reset(OGRCreateCoordinateTransformation(system, &degrees));
    if (!transformation_) {
      refuse_unread(file);
    }
  }
}

void Projection::apply(Ring& points) const {
  std::vector<double> x = collect(points, [&](const auto& point) { return point[0] * scale_; });
  std::vector<double> y = collect(points, [&](const auto& point) { return point[1] * scale_; });
  if (transformation_ && !points.empty() &&
      transformation_->Transform(x.size(), x.data(), y.data()) == 0) {
    refuse(
        "{}: the point {}, {} is outside the file's coordinate system. Check that it is the right "
        "one.",
        file_.string(), points[0][0], points[0][1]);
  }
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i] = {x[i], y[i]};
  }
}

Footprint footprint_of(const Outline& outline, bool in_degrees) {
  const auto [x0, y0] = outline.front().front().front();
  // A zone may lie across the 180th meridian.
  const auto east_of = [&](double x) { return in_degrees ? std::remainder(x - x0, 360) : x - x0; };
  // Twice the area, and six times its moments.
  std::array<double, 3> total{};
  for (const Polygon& polygon : outline) {
    for (const Ring& ring : polygon) {
      std::array<double, 3> sums{};
      for (std::size_t i = 0; i < ring.size(); ++i) {
        const auto& next = ring[(i + 1) % ring.size()];
        const PlanePoint from{east_of(ring[i][0]), ring[i][1] - y0};
        const PlanePoint to{east_of(next[0]), next[1] - y0};
        const double cross = from.x * to.y - to.x * from.y;
        add_share(cross, std::array{1.0, from.x + to.x, from.y + to.y}, sums);
      }
      add_share((sums[0] < 0) == (&ring == polygon.data()) ? -1 : 1, sums, total);
    }
  }
  if (!(total[0] > 0)) {
    return {{x0, y0}, 0};
  }
  const std::array centre{x0 + total[1] / (3 * total[0]), y0 + total[2] / (3 * total[0])};
  constexpr double radians = std::numbers::pi / 180;
  const double square_metres =
      in_degrees ? std::pow(earth_radius_m * radians, 2) * std::cos(centre[1] * radians) : 1;
  return {centre, total[0] / 2 * square_metres / 1e6};
}

}  // namespace cityties::io::gdal
