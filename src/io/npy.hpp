#pragma once

// NumPy's .npy format, for two-dimensional arrays.

#include <cstddef>
#include <string>
#include <string_view>

#include "cityties/input.hpp"
#include "cityties/matrix.hpp"
#include "io/output.hpp"

namespace cityties::io {

/// Points into `bytes`, the whole of a file. `name` is for messages.
Array parse_npy(std::string_view bytes, const std::string& name);

/// Starts a square float64 array, and returns what writes its rows. The file must outlive it.
MatrixSink start_npy_matrix(OutputFile& file, std::size_t zones);

}  // namespace cityties::io
