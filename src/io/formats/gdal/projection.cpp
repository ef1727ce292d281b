#include <cmath>
#include <numbers>

#include "core/refuse.hpp"
#include "core/vectors.hpp"
#include "geometry/polygons.hpp"
#include "io/formats/gdal/gdal.hpp"

namespace cityties::io::gdal {
namespace {

/// Of the outer rings less their holes.
struct Footprint {
  /// The first point if there is no area.
  std::array<double, 2> centre;
  double area_km2;
};

Footprint footprint_of(const Outline& outline, bool in_degrees) {
  const std::array<double, 2> origin = outline.front().front().front();
  const Coordinates coordinates = in_degrees ? Coordinates::degrees : Coordinates::metres;
  // Files wind their rings either way, so a hole is known only by not being its polygon's first.
  std::vector<std::pair<double, PlanePoint>> areas_and_centroids;
  double total_area = 0;
  for (const Polygon& polygon : outline) {
    for (const Ring& ring : polygon) {
      const std::vector<PlanePoint> offsets = offsets_from(origin, ring, coordinates);
      if (const double size = std::abs(signed_area(offsets)); size > 0) {
        const double area = &ring == polygon.data() ? size : -size;
        areas_and_centroids.emplace_back(area, centroid_of(offsets));
        total_area += area;
      }
    }
  }
  if (!(total_area > 0)) {
    return {origin, 0};
  }
  std::array<double, 2> centre = origin;
  for (const auto& [area, centroid] : areas_and_centroids) {
    add_scaled(area / total_area, std::array{centroid.x, centroid.y}, centre);
  }
  constexpr double radians = std::numbers::pi / 180;
  const double square_metres =
      in_degrees ? std::pow(earth_radius_m * radians, 2) * std::cos(centre[1] * radians) : 1;
  return {centre, total_area * square_metres / 1e6};
}

}  // namespace

OGRSpatialReference longitude_and_latitude() {
  OGRSpatialReference degrees(SRS_WKT_WGS84_LAT_LONG);
  degrees.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  return degrees;
}

std::unique_ptr<OGRSpatialReference> parse_system(const Session& session,
                                                  const std::string& description) {
  if (description.empty()) {
    return nullptr;
  }
  auto system = std::make_unique<OGRSpatialReference>();
  // The limitations keep a description from naming a file or an address.
  session.require(system->SetFromUserInput(
                      description.c_str(),
                      OGRSpatialReference::SET_FROM_USER_INPUT_LIMITATIONS_get()) == OGRERR_NONE);
  system->SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  return system;
}

Projection::Projection(const Session& session, const OGRSpatialReference* system,
                       std::array<double, 2> sample, bool keep)
    : session_(session) {
  empty_shapes_.centres.coordinates = Coordinates::metres;
  if (system == nullptr || (system->IsProjected() == 0 && system->IsGeographic() == 0)) {
    return;
  }
  constexpr std::array<const char*, 2> as_wkt2{"FORMAT=WKT2", nullptr};
  empty_shapes_.system = system->exportToWkt(as_wkt2.data());
  if (const OGRSpatialReference degrees = longitude_and_latitude(); system->IsSame(&degrees) == 0) {
    to_degrees_.reset(OGRCreateCoordinateTransformation(system, &degrees));
    session.require(to_degrees_ != nullptr);
  }
  if (system->IsProjected() != 0) {
    // National grids are true to a part in a thousand, and continents' to two in a hundred.
    constexpr double tolerance = 0.02;
    const double scale = worst_scale(sample, system->GetLinearUnits());
    if (std::abs(scale - 1) > tolerance) {
      empty_shapes_.distortion =
          fmt::format("{} is in {}, where a metre on the ground is {:.2f} on the map",
                      session.file().string(), system->GetName(), scale);
    } else if (keep) {
      to_degrees_.reset();
      metres_per_unit_ = system->GetLinearUnits();
      return;
    }
  }
  empty_shapes_.centres.coordinates = Coordinates::degrees;
}

/// Map metres for each ground metre, in whichever of four directions that is farthest from 1.
double Projection::worst_scale(std::array<double, 2> sample, double metres_per_unit) const {
  constexpr double step = 100;
  constexpr double radians = std::numbers::pi / 180;
  const auto [x, y] = sample;
  const double slant = step / std::numbers::sqrt2;
  Ring points{{x, y}, {x + step, y}, {x, y + step}, {x + slant, y + slant}, {x + slant, y - slant}};
  convert(points);
  const auto [longitude, latitude] = points.front();
  double worst = 1;
  for (const auto [east, north] : std::span(points).subspan(1)) {
    const double ground_metres =
        earth_radius_m * radians *
        std::hypot(std::remainder(east - longitude, 360) * std::cos(latitude * radians),
                   north - latitude);
    const double scale = step * metres_per_unit / ground_metres;
    worst = std::abs(scale - 1) > std::abs(worst - 1) ? scale : worst;
  }
  return worst;
}

void Projection::convert(Ring& points) const {
  std::vector<double> x = collect(points, [&](auto point) { return point[0] * metres_per_unit_; });
  std::vector<double> y = collect(points, [&](auto point) { return point[1] * metres_per_unit_; });
  if (to_degrees_ && !points.empty() && to_degrees_->Transform(x.size(), x.data(), y.data()) == 0) {
    refuse(
        "{}: the point {}, {} is outside the file's coordinate system. Check that it is the right "
        "one.",
        session_.file().string(), points[0][0], points[0][1]);
  }
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i] = {x[i], y[i]};
  }
}

void Projection::add(Outline& outline, Shapes& shapes) const {
  for (Polygon& polygon : outline) {
    for (Ring& ring : polygon) {
      convert(ring);
    }
  }
  const bool in_degrees = shapes.centres.coordinates == Coordinates::degrees;
  const auto [centre, area_km2] =
      outline.empty() ? Footprint{{NAN, NAN}, NAN} : footprint_of(outline, in_degrees);
  shapes.centres.x.push_back(centre[0]);
  shapes.centres.y.push_back(centre[1]);
  shapes.area_km2.push_back(area_km2 > 0 ? area_km2 : NAN);
}

}  // namespace cityties::io::gdal
