#pragma once

// Formats that people bring and we do not read. Each is called what it is, with a way to convert
// it.

#include <span>
#include <string>
#include <string_view>

#include "cityties/input.hpp"

namespace cityties::io {

/// These return if the file is of no such format. `start` is its first few thousand bytes.
void refuse_foreign_format(std::string_view start, const Input& input);
void refuse_foreign_archive(std::span<const std::string> members, const Input& input);

}  // namespace cityties::io
