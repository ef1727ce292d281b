#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstddef>
#include <optional>
#include <string>

#include "io/formats/table.hpp"

namespace cityties::io {

/// A table whose batches are ArrowBatches: Parquet, a data frame, a GIS layer or a raster. One of
/// its columns may hold shapes as WKB, which are worked out when they are first asked for.
class ArrowTable : public Table {
 public:
  ArrowTable(const Context& context, const Input& file, const TableOptions& options)
      : Table(file, options), context_(context) {}

  [[nodiscard]] bool is_incidental(std::size_t column) const override {
    return column == geometry_column_;
  }

  [[nodiscard]] const Shapes* shapes() override;

  void set_shapes(Shapes shapes) { shapes_ = std::move(shapes); }

 protected:
  /// `system` is anything that GDAL understands as one, or empty if it is not known.
  void set_geometry(std::size_t column, std::string system) {
    geometry_column_ = column;
    system_ = std::move(system);
  }

  /// GeoParquet and GeoArrow give a system as PROJJSON, as text, or as null.
  static std::string system_in(const nlohmann::json& crs);

 private:
  const Context& context_;
  std::optional<std::size_t> geometry_column_;
  std::string system_;
  std::optional<Shapes> shapes_;
};

}  // namespace cityties::io
