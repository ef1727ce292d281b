#pragma once

#include "io/output/output_folder.hpp"
#include "io/output/sheet.hpp"

namespace cityties::io {

/// Texts are strings, and numbers are doubles with nulls for blanks.
void write_parquet(OutputFile& file, const Sheet& sheet);

}  // namespace cityties::io
