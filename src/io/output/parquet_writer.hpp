#pragma once

#include "cityties/data_table.hpp"
#include "io/output/output_folder.hpp"

namespace cityties::io {

/// Texts are strings, and numbers are doubles with nulls for blanks.
void write_parquet(OutputFile& file, const DataTable& table);

}  // namespace cityties::io
