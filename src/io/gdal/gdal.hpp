#pragma once

#include <gdal_priv.h>
#include <ogr_spatialref.h>

#include <memory>
#include <string>

#include "io/gis.hpp"

namespace cityties::io::gdal {

/// Throws InputError with what GDAL last reported.
[[noreturn]] void refuse_unread(const Input& file);

/// Takes a file's coordinates to degrees, or to metres if they are to stay projected or have no
/// system.
class Projection {
 public:
  Projection(const Input& file, const OGRSpatialReference* system, bool keep);

  [[nodiscard]] bool gives_degrees() const { return gives_degrees_; }
  void apply(Ring& points) const;

 private:
  const Input& file_;
  std::unique_ptr<OGRCoordinateTransformation> transformation_;
  bool gives_degrees_ = false;
  double scale_ = 1;
};

/// Of the outer rings less their holes.
struct Footprint {
  /// The first point if there is no area.
  std::array<double, 2> centre;
  double area_km2;
};

Footprint footprint_of(const Outline& outline, bool in_degrees);

GisTable read_features(const Input& file, GDALDataset& dataset, GisOptions options);
GisTable read_raster(const Input& file, GDALDataset& dataset, GisOptions options);

}  // namespace cityties::io::gdal
