#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "cityties/files.hpp"
#include "io/output.hpp"
#include "io/sheet.hpp"

namespace cityties::io {

/// Sets the zones' outlines, and their places unless they have some, from the features with their
/// ids.
void read_geojson(const std::filesystem::path& file, Zones& zones);

/// A feature for each row of `properties`, which is about the zone `zone_of[row]`.
void write_geojson(const Context& context, OutputFile& file, const Zones& zones,
                   std::span<const std::uint32_t> zone_of, const Sheet& properties);

}  // namespace cityties::io
