#pragma once

// NumPy's .npy format, for two-dimensional arrays.

#include <string>
#include <string_view>

#include "cityties/input.hpp"

namespace cityties::io {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// Points into `bytes`, the whole of a file. `name` is for messages.
Array parse_npy(std::string_view bytes, const std::string& name);

}  // namespace cityties::io
