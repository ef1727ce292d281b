#pragma once

#include <span>
#include <string>

#include "cityties/files.hpp"
#include "io/output.hpp"
#include "io/sheet.hpp"

namespace cityties::io {

/// The entries of the list "features", which GDAL passes over in silence if they are malformed.
std::size_t count_features(const Input& file);

/// A feature for each row of `properties`, which is about the zone `zone_of[row]`.
void write_geojson(const Context& context, OutputFile& file, const Zones& zones,
                   std::span<const std::uint32_t> zone_of, const Sheet& properties);

}  // namespace cityties::io
