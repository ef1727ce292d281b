#pragma once

// Finding the table among the rows of a text file or a sheet, where people also put titles,
// comments and footnotes.

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "io/formats/table.hpp"

namespace cityties::io {

/// A row that is not blank.
struct TextRow {
  std::vector<std::string> cells;
  /// As a spreadsheet would number it.
  std::size_t number = 0;
};

/// The header is among this many rows.
inline constexpr std::size_t header_search_rows = 30;

struct HeaderChoice {
  /// Among the rows that were searched: the header, and the first row of data.
  std::size_t header = 0;
  std::size_t body = 0;
  std::size_t known_names = 0;
  std::size_t body_width = 0;
};

/// The row with the most known names, or else the first that is as wide as the table and no title.
/// `rows` must not be empty.
HeaderChoice find_header(std::span<const TextRow> rows, const TableOptions& options);

/// Whether a row is words where a row of the table would have more cells or a number.
bool is_prose(const TextRow& row, std::span<const std::string> header);

/// How many of a table's last rows are footnotes: prose that a blank row parts from the table.
std::size_t count_footnotes(std::span<const TextRow> last_rows,
                            std::span<const std::string> header);

/// All the cells of some rows, parted by spaces.
std::string text_of(std::span<const TextRow> rows);

/// Says what was passed over, if anything was.
void note_passed_over(const Context& context, const Input& file, std::size_t rows,
                      const std::string& where);

/// "1", "2" and so on, for the columns of a table that has no header.
std::vector<std::string> numbered_columns(std::size_t count);

}  // namespace cityties::io
