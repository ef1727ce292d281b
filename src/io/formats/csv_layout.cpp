#include "io/formats/csv_layout.hpp"

#include <arrow/csv/options.h>
#include <arrow/csv/parser.h>
#include <arrow/memory_pool.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>

#include "core/refuse.hpp"
#include "core/text.hpp"
#include "io/formats/numbers.hpp"
#include "io/formats/text_blocks.hpp"
#include "io/formats/text_rows.hpp"

namespace cityties::io {
namespace {

/// The decimal mark is judged from about this many cells.
constexpr std::size_t evidence_cells = 10'000;

struct Sample {
  char delimiter = ',';
  /// Each as wide as it is.
  std::vector<TextRow> rows{};
  /// [row]: where it starts and ends in the text.
  std::vector<std::size_t> starts{};
  std::vector<std::size_t> ends{};
};

/// The first rows that are not blank.
Sample read_rows(std::string_view text, char delimiter, std::size_t most) {
  arrow::csv::ParseOptions options;
  options.delimiter = delimiter;
  options.ignore_empty_lines = false;
  Sample sample{delimiter};
  for (std::size_t number = 1, offset = 0; offset < text.size() && sample.rows.size() < most;
       ++number) {
    arrow::csv::BlockParser parser(arrow::system_memory_pool(), options, /*num_cols=*/-1,
                                   /*first_row=*/-1, /*max_num_rows=*/1);
    std::uint32_t length = 0;
    if (!parser.ParseFinal(text.substr(offset), &length).ok() || parser.num_rows() == 0) {
      break;
    }
    TextRow row{.cells = {}, .number = number};
    std::ignore = parser.VisitLastRow([&](const std::uint8_t* data, std::uint32_t size, bool) {
      row.cells.emplace_back(clean_cell({reinterpret_cast<const char*>(data), size}));
      return arrow::Status::OK();
    });
    if (!std::ranges::all_of(row.cells, &std::string::empty)) {
      sample.rows.push_back(std::move(row));
      sample.starts.push_back(offset);
      sample.ends.push_back(offset + length);
    }
    offset += length;
  }
  return sample;
}

struct Candidate {
  Sample sample;
  HeaderChoice choice;

  /// Known names count first. After that, one column is no table.
  [[nodiscard]] auto merit() const { return std::pair(choice.known_names, choice.body_width > 1); }
};

/// Among equals a comma comes late, as it may be a decimal mark. Spaces part the cells only where
/// nothing else does.
std::optional<Candidate> find_delimiter(std::string_view head, const TableOptions& options) {
  std::optional<Candidate> best;
  for (const char delimiter : {'\t', ';', '|', ',', ' '}) {
    const bool is_settled = delimiter == ' ' && best && best->merit() > std::pair(0UL, false);
    if (is_settled || (delimiter != ',' && head.find(delimiter) == std::string_view::npos)) {
      continue;
    }
    Sample sample = read_rows(head, delimiter, header_search_rows);
    if (sample.rows.empty()) {
      continue;
    }
    const HeaderChoice choice = find_header(sample.rows, options);
    if (Candidate candidate{std::move(sample), choice};
        !best || candidate.merit() > best->merit()) {
      best = std::move(candidate);
    }
  }
  return best;
}

/// R's write.table leaves the row names' column out of the header. Some writers end each row of
/// data with a delimiter.
void widen_header(std::vector<std::string>& header, const std::vector<TextRow>& body) {
  const auto is_wider = [&](const TextRow& row) { return row.cells.size() == header.size() + 1; };
  const auto ends_blank = [](const TextRow& row) { return row.cells.back().empty(); };
  const auto is_row_name = [&](const TextRow& row) {
    const std::size_t index = &row - body.data();
    // The rows of a square table have the names of its columns.
    return row.cells.front() == std::to_string(index + 1) ||
           (index < header.size() && row.cells.front() == header[index]);
  };
  if (body.empty() || !std::ranges::all_of(body, is_wider)) {
    return;
  }
  if (std::ranges::all_of(body, ends_blank)) {
    header.emplace_back();
  } else if (std::ranges::all_of(body, is_row_name)) {
    header.emplace(header.begin());
  }
}

/// A column's own numbers decide, or failing them those of the whole table.
std::vector<DecimalMark> judge_decimal_marks(std::size_t width, const std::vector<TextRow>& body) {
  DecimalEvidence table;
  std::vector<DecimalEvidence> columns(width);
  for (const TextRow& row : body) {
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
  std::string_view text = trim(cell);
  if (text.data() != cell.data() && text.size() >= 2 && text.front() == '"' && text.back() == '"') {
    text = text.substr(1, text.size() - 2);
  }
  const bool is_guarded = text.starts_with('\'') && text.find_first_of("=+-@", 1) == 1;
  return text.substr(is_guarded ? 1 : 0);
}

CsvLayout find_layout(std::string_view head, const TableOptions& options, const Input& file) {
  const std::optional<Candidate> best = find_delimiter(head, options);
  if (!best) {
    refuse("{} is empty. Give a table with a header and at least one row.", file.string());
  }
  const auto& [sample, choice] = *best;
  const std::size_t last_above = choice.body - 1;
  CsvLayout layout{
      .delimiter = sample.delimiter,
      .header = sample.rows[choice.header].cells,
      .title = text_of(std::span(sample.rows).first(choice.header)),
      .header_start = {sample.rows[choice.header].number, sample.starts[choice.header]},
      .body_start = {sample.rows[last_above].number + 1, sample.ends[last_above]},
      .rows_passed_over = last_above,
      .decimal_marks = {}};
  const std::size_t body_rows =
      std::clamp<std::size_t>(evidence_cells / layout.header.size(), 2, 500);
  std::vector<TextRow> body =
      read_rows(head.substr(layout.body_start.offset), layout.delimiter, body_rows).rows;
  body.resize(body.size() - count_footnotes(body, layout.header));
  widen_header(layout.header, body);
  layout.decimal_marks = options.decimal_mark == DecimalMark::detect
                             ? judge_decimal_marks(layout.header.size(), body)
                             : std::vector(layout.header.size(), options.decimal_mark);
  return layout;
}

std::size_t remove_footnotes(std::string& last_block, const CsvLayout& layout) {
  const std::string_view text =
      std::string_view(last_block).substr(0, last_block.find_last_not_of(" \t\r\n,;|") + 1);
  const auto rows_within = [&](std::size_t last_bytes) {
    const std::string_view before = text.substr(0, text.size() - std::min(last_bytes, text.size()));
    const std::size_t start = whole_rows_of(before, layout.delimiter);
    return std::pair(start, read_rows(text.substr(start), layout.delimiter, text.size()));
  };
  // Most files end with data, which their very last row shows.
  if (const Sample last = rows_within(1).second;
      last.rows.empty() || !is_prose(last.rows.back(), layout.header)) {
    return 0;
  }
  const auto [start, tail] = rows_within(TextBlocks::tail_bytes);
  const std::size_t footnotes = count_footnotes(tail.rows, layout.header);
  if (footnotes > 0) {
    last_block.resize(start + tail.starts[tail.rows.size() - footnotes]);
  }
  return footnotes;
}

}  // namespace cityties::io
