#pragma once

#include <cstddef>

#include "cityties/matrix.hpp"
#include "io/output/output_folder.hpp"

namespace cityties::io {

/// Starts a square float64 array, and returns what writes its rows. The file must outlive it.
MatrixSink start_npy_matrix(OutputFile& file, std::size_t zones);

}  // namespace cityties::io
