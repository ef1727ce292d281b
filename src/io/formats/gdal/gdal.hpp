#pragma once

// What the parts of the GDAL plug-in share.

#include <gdal_priv.h>
#include <ogr_spatialref.h>

#include <memory>
#include <string>
#include <vector>

#include "io/formats/gis.hpp"

namespace cityties::io::gdal {

/// One piece of work on one file. While it lasts, GDAL follows no link that the file may hold, and
/// all that GDAL reports on this thread is kept here.
class Session {
 public:
  explicit Session(const Input& file);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  [[nodiscard]] const Input& file() const { return file_; }

  /// Refuses, in GDAL's words, if a step did not succeed or GDAL has reported any error.
  void require(bool succeeded) const;

  /// Refuses if GDAL has reported any error, and otherwise passes on its warnings.
  void finish(const Context& context) const;

 private:
  const Input& file_;
  std::string first_error_;
  std::vector<std::string> warnings_;
  bool lacks_grid_ = false;
};

/// The name by which GDAL opens a source, in an archive or not.
std::string path_of(const Source& source);

GDALDatasetUniquePtr open_dataset(const Session& session, const Source& source);

/// Null if `description` is empty. Coordinates go east first.
std::unique_ptr<OGRSpatialReference> parse_system(const Session& session,
                                                  const std::string& description);

OGRSpatialReference longitude_and_latitude();

/// Takes a file's coordinates to degrees, or to metres if they stay projected or have no system.
class Projection {
 public:
  /// `sample` is a point of the data, where the projection's scale is measured.
  Projection(const Session& session, const OGRSpatialReference* system,
             std::array<double, 2> sample, bool keep);

  /// Shapes with no rows yet, which say what they are in.
  [[nodiscard]] const Shapes& empty_shapes() const { return empty_shapes_; }

  /// Converts an outline, and adds its centre and area to the shapes.
  void add(Outline& outline, Shapes& shapes) const;

 private:
  void convert(Ring& points) const;
  [[nodiscard]] double worst_scale(std::array<double, 2> sample, double metres_per_unit) const;

  const Session& session_;
  std::unique_ptr<OGRCoordinateTransformation> to_degrees_;
  double metres_per_unit_ = 1;
  Shapes empty_shapes_;
};

void read_layer(const Session& session, const Source& source, bool with_feature_numbers,
                const std::function<void(ArrowArrayStream&)>& take);
Shapes measure_shapes(const Session& session, std::span<const std::string> geometries,
                      const std::string& system, bool keep_projection);
RasterZones read_raster(const Session& session, const Source& source, std::size_t coarsen,
                        bool keep_projection);
std::vector<SheetRow> read_sheet(const Session& session, const Source& source);
std::string write_geopackage(const Session& session, const Zones& zones,
                             std::span<const std::uint32_t> zone_of,
                             std::span<const LayerColumn> columns);

}  // namespace cityties::io::gdal
