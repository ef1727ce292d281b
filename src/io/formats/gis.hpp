#pragma once

// All that we ask of GDAL, which is a plug-in so that other runs do not pay to load it.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cityties/files.hpp"
#include "core/plugin.hpp"
#include "io/formats/shapes.hpp"
#include "io/formats/source.hpp"

namespace cityties::io {

struct RasterZones {
  std::vector<std::string> ids;
  std::vector<double> population;
  Shapes shapes;
};

struct SheetCell {
  /// A date is written as 2014-01-20 08:15:00, and a time of day or a duration as 0:31:00.
  std::string text{};
  bool is_number = false;
};

/// Up to its last cell that is not blank.
struct SheetRow {
  std::size_t number = 0;
  std::vector<SheetCell> cells{};
};

/// A column of a layer that is to be written: texts, or else numbers.
struct LayerColumn {
  std::string name;
  std::span<const std::string> texts;
  std::span<const double> numbers;
};

/// Any error that GDAL reports is thrown as InputError, and any warning is passed to the context.
/// Places in a known system become longitude and latitude, unless `keep_projection` is set and the
/// projection's metres are ground metres.
class Gis {
 public:
  virtual ~Gis() = default;

  /// Of a zip archive.
  [[nodiscard]] virtual std::vector<std::string> list_members(const Source& source) const = 0;
  [[nodiscard]] virtual std::unique_ptr<ByteReader> open_member(const Source& source) const = 0;

  /// Hands `take` the layer's fields, and its geometry as GeoArrow's WKB. The features' numbers are
  /// a field too if the layer has a name for them, or else as "OGC_FID" if they are asked for.
  virtual void read_layer(const Context& context, const Source& source, bool with_feature_numbers,
                          const std::function<void(ArrowArrayStream&)>& take) const = 0;

  /// `geometries` are WKB. The result is empty if none of them is a point or a polygon.
  [[nodiscard]] virtual Shapes measure_shapes(const Context& context, const Input& file,
                                              std::span<const std::string> geometries,
                                              const std::string& system,
                                              bool keep_projection) const = 0;

  [[nodiscard]] virtual RasterZones read_raster(const Context& context, const Source& source,
                                                std::size_t coarsen,
                                                bool keep_projection) const = 0;

  /// The rows of a workbook's sheet that are not blank.
  [[nodiscard]] virtual std::vector<SheetRow> read_sheet(const Context& context,
                                                         const Source& source) const = 0;

  /// The file's bytes: a feature for each row of `columns`, which is about `zone_of[row]`.
  [[nodiscard]] virtual std::string geopackage(const Zones& zones,
                                               std::span<const std::uint32_t> zone_of,
                                               std::span<const LayerColumn> columns) const = 0;
};

inline const Gis& gis() {
  return load_plugin<Gis>("gdal");
}

}  // namespace cityties::io
