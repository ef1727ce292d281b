#pragma once

#include <span>
#include <string>

#include "cityties/data_table.hpp"
#include "cityties/files.hpp"
#include "io/output/output_folder.hpp"

namespace cityties::io {

/// A feature for each row of `properties`, which is about the zone `zone_of[row]`.
void write_geojson(const Context& context, OutputFile& file, const Zones& zones,
                   std::span<const std::uint32_t> zone_of, const DataTable& properties);

}  // namespace cityties::io
