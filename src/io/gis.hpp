#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "cityties/files.hpp"
#include "io/sheet.hpp"

namespace cityties::io {

/// A layer, sheet or raster as CSV, so that it is read by the same rules as any table.
struct GisTable {
  std::string csv;
  /// [row below the header], or empty.
  std::vector<Outline> outlines{};
};

struct GisOptions {
  /// Otherwise places in a known system become longitude and latitude.
  bool keep_projection = false;
  std::size_t coarsen = 1;
};

/// The plug-in "gdal".
class Gis {
 public:
  virtual ~Gis() = default;

  [[nodiscard]] virtual GisTable read(const Input& file, GisOptions options) const = 0;

  /// The file's bytes: a feature for each row of `properties`, which is about `zone_of[row]`.
  [[nodiscard]] virtual std::string geopackage(const Zones& zones,
                                               std::span<const std::uint32_t> zone_of,
                                               const Sheet& properties) const = 0;
};

}  // namespace cityties::io
