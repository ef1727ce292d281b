#pragma once

#include <memory>

#include "io/formats/table.hpp"

namespace cityties::io {

/// GeoJSON, a GeoPackage or a Shapefile. GeoJSON's whole-number ids are the column "feature_id".
std::unique_ptr<Table> open_layer(const Context& context, const Source& source,
                                  const TableOptions& options);

/// The columns "id" and "population", with a row for each inhabited pixel or square of pixels.
std::unique_ptr<Table> open_raster(const Context& context, const Source& source,
                                   const TableOptions& options);

}  // namespace cityties::io
