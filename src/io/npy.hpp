#pragma once

// NumPy's .npy format, for two-dimensional arrays.

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "cityties/stored_times.hpp"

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

/// What comes before the values of a row-major float64 array.
std::string npy_header(std::size_t rows, std::size_t columns);

}  // namespace cityties::io
