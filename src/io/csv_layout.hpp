#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/table.hpp"

namespace cityties::io {

/// How a CSV file is laid out, as its first rows show.
struct CsvLayout {
  char delimiter = ',';
  std::vector<std::string> header;
  /// The header's row number, and where it and the rows below it start in the text.
  std::size_t header_row = 1;
  std::size_t header_offset = 0;
  std::size_t body_offset = 0;
  /// By column; DecimalMark::detect where the rows do not settle it.
  std::vector<DecimalMark> decimal_marks;
};

/// `head` is the start of the file, up to the end of a row.
CsvLayout find_layout(std::string_view head, const TableHints& hints, const Input& file);

/// A cell without the spaces around it, or the quotes that a space before them hid from the parser.
std::string_view clean_cell(std::string_view cell);

}  // namespace cityties::io
