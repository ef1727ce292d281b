#include "core/plugin.hpp"

#include <cpl_http.h>
#include <dlfcn.h>
#include <ogrsf_frmts.h>

#include <atomic>
#include <cmath>
#include <stdexcept>

#include "core/refuse.hpp"
#include "core/text.hpp"
#include "io/gdal/gdal.hpp"

namespace cityties::io::gdal {
namespace {

/// While it lasts, GDAL is silent on this thread, and follows no link that a file may hold.
class Offline {
 public:
  Offline() {
    CPLHTTPPushFetchCallback(
        [](const char*, CSLConstList, GDALProgressFunc, void*, CPLHTTPFetchWriteFunc, void*,
           void*) {
          auto* result = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
          result->nStatus = 1;
          return result;
        },
        nullptr);
    CPLErrorReset();
  }
  Offline(const Offline&) = delete;
  Offline& operator=(const Offline&) = delete;
  ~Offline() { CPLHTTPPopFetchCallback(); }

 private:
  CPLErrorHandlerPusher quiet_{CPLQuietErrorHandler};
};

void require_written(bool succeeded) {
  if (!succeeded) {
    throw std::runtime_error(std::string("The GeoPackage cannot be made: ") + CPLGetLastErrorMsg());
  }
}

OGRGeometry* shape_of(const Zones& zones, std::size_t zone) {
  if (zones.outlines.empty()) {
    return new OGRPoint(zones.places.x[zone], zones.places.y[zone]);
  }
  auto shape = std::make_unique<OGRMultiPolygon>();
  for (const Polygon& polygon : zones.outlines[zone]) {
    OGRPolygon part;
    for (const Ring& ring : polygon) {
      OGRLinearRing points;
      for (const auto [x, y] : ring) {
        points.addPoint(x, y);
      }
      part.addRing(&points);
    }
    shape->addGeometry(&part);
  }
  return shape.release();
}

void write_layer(GDALDataset& dataset, const Zones& zones, std::span<const std::uint32_t> zone_of,
                 const Sheet& properties) {
  OGRSpatialReference degrees(SRS_WKT_WGS84_LAT_LONG);
  degrees.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  OGRLayer* layer = dataset.CreateLayer(
      "zones", zones.places.coordinates == Coordinates::degrees ? &degrees : nullptr,
      zones.outlines.empty() ? wkbPoint : wkbMultiPolygon);
  require_written(layer != nullptr);
  for (const Sheet::Column& column : properties.columns) {
    const OGRFieldDefn field(column.name.c_str(), column.texts.empty() ? OFTReal : OFTString);
    require_written(layer->CreateField(&field) == OGRERR_NONE);
  }
  require_written(dataset.StartTransaction() == OGRERR_NONE);
  for (std::size_t row = 0; row < zone_of.size(); ++row) {
    OGRFeature feature(layer->GetLayerDefn());
    for (int field = 0; field < feature.GetFieldCount(); ++field) {
      const Sheet::Column& column = properties.columns[field];
      if (!column.texts.empty()) {
        feature.SetField(field, column.texts[row].c_str());
      } else if (std::isfinite(column.numbers[row])) {
        feature.SetField(field, column.numbers[row]);
      }
    }
    feature.SetGeometryDirectly(shape_of(zones, zone_of[row]));
    require_written(layer->CreateFeature(&feature) == OGRERR_NONE);
  }
  require_written(dataset.CommitTransaction() == OGRERR_NONE && dataset.Close() == CE_None);
}

class GdalGis final : public Gis {
 public:
  GdalGis() {
    GDALAllRegister();
    // A wheel carries PROJ's database beside this plug-in.
    Dl_info self{};
    dladdr(reinterpret_cast<void*>(&shape_of), &self);
    const std::filesystem::path carried =
        std::filesystem::path(self.dli_fname).replace_filename("proj");
    if (std::filesystem::exists(carried / "proj.db")) {
      OSRSetPROJSearchPaths(std::array<const char*, 2>{carried.c_str(), nullptr}.data());
    }
  }

  [[nodiscard]] GisTable read(const Input& file, GisOptions options) const override {
    const Offline offline;
    // Other drivers can be told by a file to read further files or addresses.
    constexpr std::array<const char*, 6> drivers{"GPKG", "ESRI Shapefile", "GeoJSON",
                                                 "XLSX", "GTiff",          nullptr};
    constexpr std::array<const char*, 4> as_typed{"@HEADERS=DISABLE", "@FIELD_TYPES=STRING",
                                                  "@DATE_AS_STRING=YES", nullptr};
    const std::string path =
        (lowercase(file.path().extension().string()) == ".zip" ? "/vsizip/" : "") +
        std::filesystem::absolute(file.path()).string();
    const GDALDatasetUniquePtr dataset(
        GDALDataset::Open(path.c_str(), GDAL_OF_VECTOR | GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR,
                          drivers.data(), as_typed.data()));
    if (!dataset) {
      refuse_unread(file);
    }
    const bool is_raster = dataset->GetRasterCount() > 0 && dataset->GetLayerCount() == 0;
    return (is_raster ? read_raster : read_features)(file, *dataset, options);
  }

  [[nodiscard]] std::string geopackage(const Zones& zones, std::span<const std::uint32_t> zone_of,
                                       const Sheet& properties) const override {
    const Offline offline;
    static std::atomic<int> files = 0;
    const std::string path = fmt::format("/vsimem/cityties-{}.gpkg", ++files);
    const GDALDatasetUniquePtr dataset(GetGDALDriverManager()->GetDriverByName("GPKG")->Create(
        path.c_str(), 0, 0, 0, GDT_Unknown, nullptr));
    require_written(dataset != nullptr);
    write_layer(*dataset, zones, zone_of, properties);
    vsi_l_offset size = 0;
    const std::unique_ptr<GByte, VSIFreeReleaser> bytes(
        VSIGetMemFileBuffer(path.c_str(), &size, /*bUnlinkAndSeize=*/1));
    return {reinterpret_cast<const char*>(bytes.get()), size};
  }
};

}  // namespace

void refuse_unread(const Input& file) {
  refuse(
      "{} cannot be read as GeoJSON, a GeoPackage, a Shapefile, a workbook or a GeoTIFF. {} Export "
      "it again.",
      file.string(), CPLGetLastErrorMsg());
}

}  // namespace cityties::io::gdal

CITYTIES_PLUGIN(cityties::io::Gis, cityties::io::gdal::GdalGis)
