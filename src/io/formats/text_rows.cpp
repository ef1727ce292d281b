#include "io/formats/text_rows.hpp"

#include <algorithm>
#include <ranges>

#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/formats/numbers.hpp"

namespace cityties::io {
namespace {

std::size_t count_filled(std::span<const std::string> cells) {
  return cells.size() - std::ranges::count(cells, "");
}

bool is_comment(const TextRow& row) {
  return row.cells.front().starts_with('#') || row.cells.front().starts_with('%');
}

bool has_number(const TextRow& row) {
  return std::ranges::any_of(row.cells, is_number);
}

/// Files from data.census.gov spell out their codes in a second header.
bool is_census_label_row(const TextRow& header, const TextRow& next) {
  const std::size_t id = std::ranges::find(header.cells, "GEO_ID") - header.cells.begin();
  return id < std::min(header.cells.size(), next.cells.size()) &&
         (next.cells[id] == "Geography" || next.cells[id] == "id");
}

/// Footnotes may be narrower than the table, so the last row with a number shows its width.
std::size_t find_body_width(std::span<const TextRow> rows) {
  const auto backwards = std::views::reverse(rows);
  const auto last = std::ranges::find_if(
      backwards, [](const TextRow& row) { return has_number(row) && !is_comment(row); });
  return (last != backwards.end() ? *last : rows.back()).cells.size();
}

}  // namespace

HeaderChoice find_header(std::span<const TextRow> rows, const TableOptions& options) {
  HeaderChoice choice{.body_width = find_body_width(rows)};
  const std::size_t width = choice.body_width;
  bool found = false;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const TextRow& row = rows[index];
    const std::size_t known = std::ranges::count_if(row.cells, [&](const std::string& cell) {
      return std::ranges::count(options.column_names, plain_name(cell)) > 0;
    });
    // pandas saves a single column beside an index that has no name.
    const bool is_beside_index = width == 2 && known > 0 && row.cells.front().empty() &&
                                 index + 1 < rows.size() && has_number(rows[index + 1]);
    const bool is_narrow =
        row.cells.size() + 1 < width ||
        (count_filled(row.cells) == 1 && width > 1 && index + 1 < rows.size() && !is_beside_index);
    // Some writers put a comment's mark before the header, and some call a column "#".
    const bool may_be_header = row.cells.size() == width && (known > 0 || row.cells.front() == "#");
    const bool is_remark = is_comment(row) && !may_be_header;
    if (!is_narrow && !is_remark && (known > choice.known_names || !found)) {
      found = true;
      choice.header = index;
      choice.known_names = known;
    }
  }
  choice.body = choice.header + 1;
  if (choice.body < rows.size() && is_census_label_row(rows[choice.header], rows[choice.body])) {
    ++choice.body;
  }
  return choice;
}

bool is_prose(const TextRow& row, std::span<const std::string> header) {
  const auto is_phrase = [](const std::string& cell) {
    return cell.find_first_of(" :") != std::string::npos;
  };
  return count_filled(row.cells) < count_filled(header) && !has_number(row) &&
         std::ranges::any_of(row.cells, is_phrase);
}

std::size_t count_footnotes(std::span<const TextRow> last_rows,
                            std::span<const std::string> header) {
  std::size_t footnotes = 0;
  for (std::size_t end = last_rows.size(); end > 1 && is_prose(last_rows[end - 1], header); --end) {
    const std::size_t row = end - 1;
    if (last_rows[row].number > last_rows[row - 1].number + 1) {
      footnotes = last_rows.size() - row;
    }
  }
  return footnotes;
}

std::string text_of(std::span<const TextRow> rows) {
  std::string text;
  for (const TextRow& row : rows) {
    for (const std::string& cell : row.cells) {
      text += cell + ' ';
    }
  }
  return text;
}

void note_passed_over(const Context& context, const Input& file, std::size_t rows,
                      const std::string& where) {
  if (rows > 0) {
    note(context, fmt::format("{}: passed over {} {} of text {} the table.", file.string(), rows,
                              rows == 1 ? "row" : "rows", where));
  }
}

std::vector<std::string> numbered_columns(std::size_t count) {
  return collect<std::string>(indices_below(count),
                              [](std::size_t column) { return std::to_string(column + 1); });
}

}  // namespace cityties::io
