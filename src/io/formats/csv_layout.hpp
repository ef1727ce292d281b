#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/formats/table.hpp"

namespace cityties::io {

/// Where a row starts: its number, and its offset in the text.
struct RowStart {
  std::size_t number = 1;
  std::size_t offset = 0;
};

/// How a CSV file is laid out, as its first rows show.
struct CsvLayout {
  char delimiter = ',';
  std::vector<std::string> header;
  /// The text above the header.
  std::string title;
  RowStart header_start;
  RowStart body_start;
  /// Titles, comments and second headers.
  std::size_t rows_passed_over = 0;
  /// By column; DecimalMark::detect where the rows do not settle it.
  std::vector<DecimalMark> decimal_marks;
};

/// `head` is the start of the file, up to the end of a line.
CsvLayout find_layout(std::string_view head, const TableOptions& options, const Input& file);

/// Takes any footnotes off the last block of a file, and returns their number.
std::size_t remove_footnotes(std::string& last_block, const CsvLayout& layout);

/// A cell without the spaces around it, the quotes that a space before them hid from the parser, or
/// the apostrophe with which our own files keep a spreadsheet from running it as a formula.
std::string_view clean_cell(std::string_view cell);

}  // namespace cityties::io
