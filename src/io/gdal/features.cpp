// Layers of features, and the sheets of workbooks.

#include <fmt/ranges.h>
#include <ogrsf_frmts.h>

#include <algorithm>
#include <cmath>

#include "core/refuse.hpp"
#include "core/text.hpp"
#include "io/gdal/gdal.hpp"

namespace cityties::io::gdal {
namespace {

OGRLayer& choose_layer(const Input& file, GDALDataset& dataset) {
  std::vector<OGRLayer*> candidates;
  std::vector<std::string> names;
  for (OGRLayer* layer : dataset.GetLayers()) {
    const std::string name = layer->GetName();
    // QGIS keeps styles in a layer, and workbooks often have blank sheets.
    if (name != "layer_styles" && layer->GetFeatureCount() > 0) {
      names.push_back(name);
      if (file.layer().empty() || name == file.layer()) {
        candidates.push_back(layer);
      }
    }
  }
  if (names.empty()) {
    refuse("{} has no rows. Check the export.", file.string());
  }
  if (candidates.size() != 1) {
    refuse("{0} holds '{1}'. Choose one, as in {0}:{2}.", file.string(), fmt::join(names, "', '"),
           names[0]);
  }
  return *candidates[0];
}

/// Programs such as openpyxl save a formula without its value, which GDAL reads as a blank.
void require_saved_values(const Input& file) {
  const std::string sheets =
      fmt::format("/vsizip/{{{}}}/xl/worksheets/", std::filesystem::absolute(file.path()).string());
  for (const char* name : CPLStringList(VSIReadDir(sheets.c_str()))) {
    GByte* bytes = nullptr;
    const bool is_read = VSIIngestFile(nullptr, (sheets + name).c_str(), &bytes, nullptr, -1) != 0;
    const std::unique_ptr<GByte, VSIFreeReleaser> owner(bytes);
    const std::string_view xml = is_read ? reinterpret_cast<const char*>(bytes) : "";
    for (const std::string_view unsaved : {"</f><v></v>", "</f><v/>", "</f><v />"}) {
      // A spreadsheet marks a formula whose value is an empty text.
      if (const std::size_t at = xml.find(unsaved);
          at != std::string_view::npos &&
          xml.substr(0, at).find("t=\"str\"", xml.rfind("<c ", at)) == std::string_view::npos) {
        refuse("{} has formulas with no saved value. Open and save it in a spreadsheet.",
               file.string());
      }
    }
  }
}

void add_cell(std::string_view text, std::string& row) {
  row += '"';
  for (const char byte : text) {
    row.append(byte == '"' ? 2 : 1, byte == '\n' || byte == '\r' ? ' ' : byte);
  }
  row += "\",";
}

/// GDAL's own text of a real number has only 15 digits.
std::string fields_of(const OGRFeature& feature) {
  std::string row;
  for (int field = 0; field < feature.GetFieldCount(); ++field) {
    if (!feature.IsFieldSetAndNotNull(field)) {
      row += ',';
    } else if (feature.GetFieldDefnRef(field)->GetType() == OFTReal) {
      row += fmt::format("{},", feature.GetFieldAsDouble(field));
    } else {
      add_cell(feature.GetFieldAsString(field), row);
    }
  }
  return row;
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

/// GeoJSON with no system named is said to be in degrees, even where it cannot be.
const OGRSpatialReference* system_of(OGRLayer& layer, std::span<const Outline> outlines) {
  const OGRSpatialReference* system = layer.GetSpatialRef();
  const bool has_far_points = std::ranges::any_of(outlines, [](const Outline& outline) {
    return !outline.empty() &&
           std::max(std::abs(outline[0][0][0][0]), std::abs(outline[0][0][0][1])) > 360;
  });
  return system != nullptr && system->IsGeographic() != 0 && has_far_points ? nullptr : system;
}

/// Adds each shape's area, and its centre unless the layer has coordinates of its own.
void add_footprints(const Projection& projection, std::vector<Outline>& outlines,
                    const std::vector<std::string>& names, std::vector<std::string>& rows) {
  const auto lacks = [&](const std::string& name) { return std::ranges::count(names, name) == 0; };
  const bool in_degrees = projection.gives_degrees();
  const bool adds_centre =
      in_degrees ? lacks("lat") && lacks("latitude") : lacks("x") && lacks("y");
  rows[0] += adds_centre ? (in_degrees ? "lon,lat," : "x,y,") : "";
  rows[0] += "shape_area_km2,";
  for (std::size_t row = 1; Outline& outline : outlines) {
    for (Polygon& polygon : outline) {
      std::ranges::for_each(polygon, [&](Ring& ring) { projection.apply(ring); });
    }
    const auto [centre, area] =
        outline.empty() ? Footprint{{NAN, NAN}, NAN} : footprint_of(outline, in_degrees);
    rows[row] += adds_centre ? fmt::format("{},{},", centre[0], centre[1]) : "";
    rows[row++] += fmt::format("{},", area > 0 ? area : NAN);
  }
}

}  // namespace

GisTable read_features(const Input& file, GDALDataset& dataset, GisOptions options) {
  OGRLayer& layer = choose_layer(file, dataset);
  const std::string driver = dataset.GetDriverName();
  if (driver == "XLSX") {
    require_saved_values(file);
  }
  // A GeoPackage's key is no field. GeoJSON's whole-number ids are none either, and have no name.
  const std::string key = driver == "GeoJSON" ? "feature_id" : layer.GetFIDColumn();
  const bool has_key = !key.empty() && layer.GetLayerDefn()->GetFieldIndex(key.c_str()) < 0;
  std::vector<std::string> names;
  std::vector<std::string> rows(1);
  for (const OGRFieldDefn* field : layer.GetLayerDefn()->GetFields()) {
    names.push_back(lowercase(field->GetNameRef()));
    add_cell(field->GetNameRef(), rows[0]);
  }
  if (has_key) {
    add_cell(key, rows[0]);
  }
  GisTable table;
  CPLErrorReset();
  for (const OGRFeatureUniquePtr& feature : layer) {
    rows.push_back(fields_of(*feature) + (has_key ? fmt::format("{},", feature->GetFID()) : ""));
    add_shape(feature->GetGeometryRef(), table.outlines.emplace_back());
  }
  if (CPLGetLastErrorType() >= CE_Failure) {
    refuse_unread(file);
  }
  if (std::ranges::all_of(table.outlines, &Outline::empty)) {
    table.outlines.clear();
  } else {
    add_footprints(Projection(file, system_of(layer, table.outlines), options.keep_projection),
                   table.outlines, names, rows);
  }
  // A sheet's header is among its rows, perhaps below a title.
  for (std::string& row : std::span(rows).subspan(driver == "XLSX" ? 1 : 0)) {
    table.csv.append(row, 0, row.size() - 1).push_back('\n');
  }
  return table;
}

}  // namespace cityties::io::gdal
