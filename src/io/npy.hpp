#pragma once

// NumPy's .npy format, for two-dimensional arrays.

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "cityties/matrix.hpp"
#include "cityties/stored_times.hpp"
#include "io/output.hpp"

namespace cityties::io {

struct NpyArray {
  Numbers values;
  std::size_t rows = 0;
  std::size_t columns = 0;
  bool column_major = false;
  /// Keeps the values mapped.
  std::shared_ptr<const void> owner{};
};

/// Points into `bytes`, the whole of a file. `name` is for messages.
NpyArray parse_npy(std::string_view bytes, const std::string& name);

NpyArray map_npy(const std::filesystem::path& file);

/// Starts a square float64 array, and returns what writes its rows. The file must outlive it.
MatrixSink start_npy_matrix(OutputFile& file, std::size_t zones);

}  // namespace cityties::io
