#include "io/csv_layout.hpp"

#include <arrow/csv/options.h>
#include <arrow/csv/parser.h>
#include <arrow/memory_pool.h>

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <utility>

#include "core/refuse.hpp"
#include "core/text.hpp"
#include "io/columns.hpp"
#include "io/numbers.hpp"

namespace cityties::io {
namespace {

/// The header is among this many rows that are not blank.
constexpr std::size_t header_search_rows = 30;
/// The decimal mark is judged from about this many cells.
constexpr std::size_t evidence_cells = 10'000;

struct Row {
  std::vector<std::string> cells;
  std::size_t number = 0;
  std::size_t offset = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t filled() const { return cells.size() - std::ranges::count(cells, ""); }
};

/// The first rows that are not blank, each as wide as it is.
std::vector<Row> read_rows(std::string_view text, char delimiter, std::size_t most) {
  arrow::csv::ParseOptions options;
  options.delimiter = delimiter;
  options.ignore_empty_lines = false;
  std::vector<Row> rows;
  for (std::size_t number = 1, offset = 0; offset < text.size() && rows.size() < most; ++number) {
    arrow::csv::BlockParser parser(arrow::system_memory_pool(), options, /*num_cols=*/-1,
                                   /*first_row=*/-1, /*max_num_rows=*/1);
    std::uint32_t length = 0;
    if (!parser.ParseFinal(text.substr(offset), &length).ok() || parser.num_rows() == 0) {
      break;
    }
    Row row{.cells = {}, .number = number, .offset = offset, .end = offset + length};
    std::ignore = parser.VisitLastRow([&](const std::uint8_t* data, std::uint32_t size, bool) {
      row.cells.emplace_back(clean_cell({reinterpret_cast<const char*>(data), size}));
      return arrow::Status::OK();
    });
    offset = row.end;
    if (row.filled() > 0) {
      rows.push_back(std::move(row));
    }
  }
  return rows;
}

struct Candidate {
  char delimiter = ',';
  Row header;
  /// Compared in this order.
  std::size_t known_names = 0;
  std::size_t body_width = 0;
};

/// The row with the most known names, or else the first that is as wide as the table and no title.
Candidate best_header(const std::vector<Row>& rows, char delimiter, const TableHints& hints) {
  Candidate best{.delimiter = delimiter, .header = {}, .body_width = rows.back().cells.size()};
  for (const Row& row : rows) {
    const std::size_t known = std::ranges::count_if(row.cells, [&](const std::string& cell) {
      return std::ranges::count(hints.column_names, plain_name(cell)) > 0;
    });
    const bool is_title = row.cells.size() + 1 < best.body_width ||
                          (row.filled() == 1 && best.body_width > 1 && &row != &rows.back());
    if (!is_title && (known > best.known_names || best.header.cells.empty())) {
      best.header = row;
      best.known_names = known;
    }
  }
  return best;
}

/// R's write.table leaves the row names' column out of the header. Some writers end each row of
/// data with a delimiter.
void widen_header(std::vector<std::string>& header, const std::vector<Row>& body) {
  const auto is_wider = [&](const Row& row) { return row.cells.size() == header.size() + 1; };
  if (!body.empty() && std::ranges::all_of(body, is_wider)) {
    const auto ends_blank = [](const Row& row) { return row.cells.back().empty(); };
    const auto is_row_name = [&](const Row& row) {
      return row.cells.front() == std::to_string(&row - body.data() + 1);
    };
    if (std::ranges::all_of(body, is_row_name) && !std::ranges::all_of(body, ends_blank)) {
      header.emplace(header.begin());
    } else if (std::ranges::all_of(body, ends_blank)) {
      header.emplace_back();
    }
  }
}

/// A column's own numbers decide, or failing them those of the whole table.
std::vector<DecimalMark> judge_decimal_marks(std::size_t width, const std::vector<Row>& body) {
  DecimalEvidence table;
  std::vector<DecimalEvidence> columns(width);
  for (const Row& row : body) {
    for (std::size_t column = 0; column < std::min(width, row.cells.size()); ++column) {
      table.add(row.cells[column]);
      columns[column].add(row.cells[column]);
    }
  }
  std::vector<DecimalMark> marks(width);
  std::ranges::transform(columns, marks.begin(), [&](const DecimalEvidence& column) {
    return (column.empty() ? table : column).verdict();
  });
  return marks;
}

}  // namespace

std::string_view clean_cell(std::string_view cell) {
  const std::string_view trimmed = trim(cell);
  const bool has_hidden_quotes = trimmed.data() != cell.data() && trimmed.size() >= 2 &&
                                 trimmed.front() == '"' && trimmed.back() == '"';
  return has_hidden_quotes ? trimmed.substr(1, trimmed.size() - 2) : trimmed;
}

CsvLayout find_layout(std::string_view head, const TableHints& hints, const Input& file) {
  Candidate best;
  for (const char delimiter : {'\t', ';', '|', ','}) {
    if (delimiter != ',' && head.find(delimiter) == std::string_view::npos) {
      continue;
    }
    const std::vector<Row> rows = read_rows(head, delimiter, header_search_rows);
    if (rows.empty()) {
      continue;
    }
    // Among equals a comma comes last, since it may be a decimal mark; but one column is no table.
    Candidate candidate = best_header(rows, delimiter, hints);
    if (best.header.cells.empty() || std::pair(candidate.known_names, candidate.body_width > 1) >
                                         std::pair(best.known_names, best.body_width > 1)) {
      best = std::move(candidate);
    }
  }
  if (best.header.cells.empty()) {
    refuse("{} is empty. Give a table with a header and at least one row.", file.string());
  }

  CsvLayout layout{.delimiter = best.delimiter,
                   .header = best.header.cells,
                   .header_row = best.header.number,
                   .header_offset = best.header.offset,
                   .body_offset = best.header.end,
                   .decimal_marks = {}};
  const std::vector<Row> body =
      read_rows(head.substr(layout.body_offset), layout.delimiter,
                std::clamp<std::size_t>(evidence_cells / layout.header.size(), 2, 500));
  widen_header(layout.header, body);
  layout.decimal_marks = hints.decimal_mark == DecimalMark::detect
                             ? judge_decimal_marks(layout.header.size(), body)
                             : std::vector(layout.header.size(), hints.decimal_mark);
  return layout;
}

}  // namespace cityties::io
