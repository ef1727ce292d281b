#pragma once

#include <span>
#include <string>

#include "cityties/files.hpp"
#include "cityties/matrix.hpp"
#include "cityties/ties.hpp"
#include "io/output.hpp"

namespace cityties::io {

/// zones.csv: a row for each budget and each zone outside the buffer.
void write_zone_ties(const Context& context, OutputFile& file, const Zones& zones,
                     const TieOptions& options, const Ties& ties);

/// curve.csv: a row for each city and each point of the curve, or each budget if there is no curve.
void write_curves(const Context& context, OutputFile& file, std::span<const std::string> city_names,
                  const TieOptions& options, const Ties& ties);

/// Start a matrix file, and return what writes its rows. The arguments must outlive the result.
MatrixSink start_npy_matrix(OutputFile& file, std::size_t zones);
MatrixSink start_csv_matrix(const Context& context, OutputFile& file,
                            std::span<const std::string> ids);

}  // namespace cityties::io
