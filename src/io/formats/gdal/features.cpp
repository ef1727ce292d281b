// Layers of features, and their geometry.

#include <ogr_recordbatch.h>
#include <ogrsf_frmts.h>

#include <algorithm>
#include <cmath>

#include "core/refuse.hpp"
#include "io/formats/gdal/gdal.hpp"
#include "io/formats/names.hpp"

namespace cityties::io::gdal {
namespace {

OGRLayer& choose_layer(const Source& source, GDALDataset& dataset) {
  std::vector<OGRLayer*> candidates;
  std::vector<std::string> names;
  for (OGRLayer* layer : dataset.GetLayers()) {
    const std::string name = layer->GetName();
    // QGIS keeps its styles in a layer.
    if (name != "layer_styles" && layer->GetFeatureCount() > 0) {
      names.push_back(name);
      if (source.part.empty() || name == source.part) {
        candidates.push_back(layer);
      }
    }
  }
  if (names.empty()) {
    refuse("{} has no rows. Check the export.", source.input.string());
  }
  if (candidates.size() != 1) {
    refuse("{0} holds {1}. Choose one, as in {0}:{2}.", source.input.string(),
           quote_nearest(source.part, names), names[0]);
  }
  return *candidates[0];
}

/// A point becomes a ring of one, and a line nothing.
void add_shape(const OGRGeometry* shape, Outline& outline) {
  if (shape == nullptr || shape->IsEmpty() != 0) {
    return;
  }
  const OGRwkbGeometryType type = wkbFlatten(shape->getGeometryType());
  if (type == wkbPoint) {
    outline.push_back({{{shape->toPoint()->getX(), shape->toPoint()->getY()}}});
  } else if (type == wkbPolygon) {
    Polygon& polygon = outline.emplace_back();
    for (const OGRLinearRing* points : *shape->toPolygon()) {
      Ring& ring = polygon.emplace_back();
      for (const OGRPoint& point : *points) {
        ring.push_back({point.getX(), point.getY()});
      }
    }
  } else if (type == wkbCurvePolygon) {
    add_shape(std::unique_ptr<OGRGeometry>(shape->getLinearGeometry()).get(), outline);
  } else if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection) != 0) {
    for (const OGRGeometry* part : *shape->toGeometryCollection()) {
      add_shape(part, outline);
    }
  }
}

Outline parse_outline(const Session& session, const std::string& geometry) {
  Outline outline;
  if (!geometry.empty()) {
    OGRGeometry* shape = nullptr;
    session.require(OGRGeometryFactory::createFromWkb(geometry.data(), nullptr, &shape,
                                                      geometry.size()) == OGRERR_NONE);
    add_shape(std::unique_ptr<OGRGeometry>(shape).get(), outline);
  }
  // Points beside polygons, as in a collection, are only labels.
  const auto is_point = [](const Polygon& polygon) { return polygon.front().size() < 3; };
  if (!std::ranges::all_of(outline, is_point)) {
    std::erase_if(outline, is_point);
  }
  return outline;
}

std::array<double, 2> first_point(const Outline& outline) {
  return outline.front().front().front();
}

bool cannot_be_degrees(const Outline& outline) {
  return !outline.empty() &&
         std::max(std::abs(first_point(outline)[0]), std::abs(first_point(outline)[1])) > 360;
}

}  // namespace

void read_layer(const Session& session, const Source& source, bool with_feature_numbers,
                const std::function<void(ArrowArrayStream&)>& take) {
  const GDALDatasetUniquePtr dataset = open_dataset(session, source);
  OGRLayer& layer = choose_layer(source, *dataset);
  const std::string key = layer.GetFIDColumn();
  const bool has_key =
      key.empty() ? with_feature_numbers : layer.GetLayerDefn()->GetFieldIndex(key.c_str()) < 0;
  const std::array<const char*, 4> options{has_key ? "INCLUDE_FID=YES" : "INCLUDE_FID=NO",
                                           "GEOMETRY_METADATA_ENCODING=GEOARROW",
                                           "DATETIME_AS_STRING=YES", nullptr};
  // The GeoPackage driver's own stream reads on other threads, whose errors we would not hear.
  const CPLConfigOptionSetter on_this_thread("OGR_GPKG_STREAM_BASE_IMPL", "YES", false);
  ArrowArrayStream stream{};
  session.require(layer.GetArrowStream(&stream, options.data()));
  take(stream);
}

Shapes measure_shapes(const Session& session, std::span<const std::string> geometries,
                      const std::string& system, bool keep_projection) {
  std::vector<Outline> outlines;
  for (const std::string& geometry : geometries) {
    outlines.push_back(parse_outline(session, geometry));
  }
  const auto first = std::ranges::find_if_not(outlines, &Outline::empty);
  if (first == outlines.end()) {
    return {};
  }
  // GeoJSON with no system named is said to be in degrees, even where it cannot be.
  std::unique_ptr<OGRSpatialReference> parsed = parse_system(session, system);
  if (parsed && parsed->IsGeographic() != 0 && std::ranges::any_of(outlines, cannot_be_degrees)) {
    parsed.reset();
  }
  const Projection projection(session, parsed.get(), first_point(*first), keep_projection);
  Shapes shapes = projection.empty_shapes();
  for (Outline& outline : outlines) {
    projection.add(outline, shapes);
  }
  shapes.outlines = std::move(outlines);
  return shapes;
}

}  // namespace cityties::io::gdal
