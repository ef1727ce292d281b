// Writing the zones' results as a GeoPackage, in the coordinate system that the zones came in.

#include <ogrsf_frmts.h>

#include <atomic>
#include <cmath>
#include <stdexcept>

#include <fmt/format.h>

#include "io/formats/gdal/gdal.hpp"

namespace cityties::io::gdal {
namespace {

void require_written(bool succeeded) {
  if (!succeeded) {
    throw std::runtime_error(std::string("The GeoPackage cannot be made: ") + CPLGetLastErrorMsg());
  }
}

/// Coordinates are divided by `metres_per_unit`.
std::unique_ptr<OGRGeometry> shape_of(const Zones& zones, std::size_t zone,
                                      double metres_per_unit) {
  if (zones.outlines.empty()) {
    return std::make_unique<OGRPoint>(zones.places.x[zone] / metres_per_unit,
                                      zones.places.y[zone] / metres_per_unit);
  }
  auto shape = std::make_unique<OGRMultiPolygon>();
  for (const Polygon& polygon : zones.outlines[zone]) {
    OGRPolygon part;
    for (const Ring& ring : polygon) {
      OGRLinearRing points;
      for (const auto [x, y] : ring) {
        points.addPoint(x / metres_per_unit, y / metres_per_unit);
      }
      part.addRing(&points);
    }
    shape->addGeometry(&part);
  }
  return shape;
}

void set_fields(std::span<const LayerColumn> columns, std::size_t row, OGRFeature& feature) {
  for (int field = 0; field < feature.GetFieldCount(); ++field) {
    const LayerColumn& column = columns[field];
    if (!column.texts.empty()) {
      feature.SetField(field, column.texts[row].c_str());
    } else if (std::isfinite(column.numbers[row])) {
      feature.SetField(field, column.numbers[row]);
    }
  }
}

void write_layer(const Session& session, GDALDataset& dataset, const Zones& zones,
                 std::span<const std::uint32_t> zone_of, std::span<const LayerColumn> columns) {
  const OGRSpatialReference degrees = longitude_and_latitude();
  const bool in_degrees = zones.places.coordinates == Coordinates::degrees;
  const std::unique_ptr<OGRSpatialReference> own = parse_system(session, zones.coordinate_system);
  const double metres_per_unit = own && !in_degrees ? own->GetLinearUnits() : 1;
  const std::unique_ptr<OGRCoordinateTransformation> to_own(
      own && in_degrees ? OGRCreateCoordinateTransformation(&degrees, own.get()) : nullptr);
  require_written(to_own || !(own && in_degrees));

  const OGRSpatialReference* usual = in_degrees ? &degrees : nullptr;
  OGRLayer* layer = dataset.CreateLayer("zones", own ? own.get() : usual,
                                        zones.outlines.empty() ? wkbPoint : wkbMultiPolygon);
  require_written(layer != nullptr);
  for (const LayerColumn& column : columns) {
    const OGRFieldDefn field(column.name.c_str(), column.texts.empty() ? OFTReal : OFTString);
    require_written(layer->CreateField(&field) == OGRERR_NONE);
  }
  require_written(dataset.StartTransaction() == OGRERR_NONE);
  for (std::size_t row = 0; row < zone_of.size(); ++row) {
    OGRFeature feature(layer->GetLayerDefn());
    set_fields(columns, row, feature);
    std::unique_ptr<OGRGeometry> shape = shape_of(zones, zone_of[row], metres_per_unit);
    require_written(!to_own || shape->transform(to_own.get()) == OGRERR_NONE);
    feature.SetGeometryDirectly(shape.release());
    require_written(layer->CreateFeature(&feature) == OGRERR_NONE);
  }
  require_written(dataset.CommitTransaction() == OGRERR_NONE && dataset.Close() == CE_None);
}

}  // namespace

std::string write_geopackage(const Session& session, const Zones& zones,
                             std::span<const std::uint32_t> zone_of,
                             std::span<const LayerColumn> columns) {
  static std::atomic<int> files = 0;
  const std::string path = fmt::format("/vsimem/cityties-{}.gpkg", ++files);
  const GDALDatasetUniquePtr dataset(GetGDALDriverManager()->GetDriverByName("GPKG")->Create(
      path.c_str(), 0, 0, 0, GDT_Unknown, nullptr));
  require_written(dataset != nullptr);
  write_layer(session, *dataset, zones, zone_of, columns);
  vsi_l_offset size = 0;
  const std::unique_ptr<GByte, VSIFreeReleaser> bytes(
      VSIGetMemFileBuffer(path.c_str(), &size, /*bUnlinkAndSeize=*/1));
  return {reinterpret_cast<const char*>(bytes.get()), size};
}

}  // namespace cityties::io::gdal
