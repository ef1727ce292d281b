#include "io/square_table.hpp"

#include <algorithm>
#include <numeric>

#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/numbers.hpp"

namespace cityties::io {
namespace {

bool are_ids(std::span<const std::string> labels, const IdIndex& index) {
  return std::ranges::all_of(
      labels, [&](const auto& label) { return index.find(label) != IdIndex::unknown; });
}

/// What pandas and R write for a matrix that has no names: 0, 1, ... or 1, 2, ... or V1, V2, ...
bool are_default_labels(std::span<const std::string> labels) {
  const auto count_from = [&](std::string_view prefix, std::size_t first) {
    return std::ranges::all_of(labels, [&](const std::string& label) {
      return label == fmt::format("{}{}", prefix, &label - labels.data() + first);
    });
  };
  return count_from("", 0) || count_from("", 1) || count_from("V", 1);
}

bool is_number(const std::string& text) {
  return read_number(text, DecimalMark::point) || read_number(text, DecimalMark::comma);
}

std::size_t count_rows_below_first(const Input& file) {
  const auto opened = open_table(file, {});
  Table& table = *opened;
  std::vector<std::size_t> columns(table.header().size());
  std::iota(columns.begin(), columns.end(), 0);
  std::size_t rows = 0;
  table.scan({.columns = columns,
              .visit = [&](const Batch& batch, std::size_t /*thread*/) { rows += batch.size(); }});
  return rows;
}

struct Grid {
  /// Whether the first column holds labels, and whether they are ids.
  bool has_row_labels = false;
  bool rows_by_id = false;
  /// The position of each column's id.
  std::vector<std::uint32_t> destinations;
  std::string description;
};

/// A delimiter after the last id makes no column.
std::span<const std::string> without_blank_end(std::span<const std::string> header,
                                               const IdIndex& index) {
  const bool ends_blank = header.size() > 2 && header.back().empty() &&
                          !is_number(header.front()) &&
                          are_ids(header.subspan(1, header.size() - 2), index);
  return header.first(header.size() - (ends_blank ? 1 : 0));
}

Grid understand(CsvTable& table, const IdIndex& index, const std::string& long_columns) {
  const std::span<const std::string> header = without_blank_end(table.header(), index);
  const std::size_t count = index.ids().size();
  const std::string& corner = header.front();
  const bool has_corner = header.size() > 1 && index.find(corner) == IdIndex::unknown &&
                          (corner.empty() || !is_number(corner));
  Grid grid{.has_row_labels =
                header.size() == count + 1 || (has_corner && are_ids(header.subspan(1), index)),
            .destinations = std::vector<std::uint32_t>(count),
            .description = "a square table, by position"};
  std::iota(grid.destinations.begin(), grid.destinations.end(), 0);
  const auto labels = header.subspan(grid.has_row_labels ? 1 : 0);

  std::vector<std::string> sorted(labels.begin(), labels.end());
  std::ranges::sort(sorted);
  const bool are_distinct = std::ranges::adjacent_find(sorted) == sorted.end();
  const bool may_be_ids = grid.has_row_labels ? has_corner : labels.size() == count;
  // A first row such as 0, 1, 2 could be labels or data, and the count of rows tells which.
  const auto is_data = [&] {
    return !grid.has_row_labels && std::ranges::all_of(labels, is_number) &&
           count_rows_below_first(table.file()) + 1 == count;
  };
  if (may_be_ids && are_distinct && are_ids(labels, index) && !is_data()) {
    grid.destinations.resize(labels.size());
    std::ranges::transform(labels, grid.destinations.begin(),
                           [&](const std::string& id) { return index.find(id); });
    grid.rows_by_id = grid.has_row_labels;
    grid.description = "a square table with ids";
    return grid;
  }
  if (labels.size() != count) {
    refuse(
        "{} is neither a long table nor a square one. A long table needs columns such as {}, and "
        "a square one a column for each of the {} ids; its first row is {}.",
        table.file().string(), long_columns, count, quote_some(header, 6));
  }
  if (are_default_labels(labels) && (has_corner || !grid.has_row_labels) && !is_data()) {
    return grid;
  }
  if ((has_corner && grid.has_row_labels) || !std::ranges::all_of(labels, is_number)) {
    std::erase_if(sorted, [&](const auto& id) { return index.find(id) != IdIndex::unknown; });
    if (sorted.empty()) {
      refuse("{}: the header names an id twice. Give each one column.", table.file().string());
    }
    index.refuse_unknown(table.file().string() + ", header", sorted);
  }
  grid.rows_by_id = grid.has_row_labels;
  table.read_header_as_data();
  return grid;
}

}  // namespace

std::string read_square_table(const Context& context, CsvTable& table, const IdIndex& index,
                              const SquareReading& reading) {
  const Grid grid = understand(table, index, reading.long_columns);
  const std::size_t width = grid.destinations.size();
  const std::size_t first_value = grid.has_row_labels ? 1 : 0;
  std::vector<std::size_t> columns(table.header().size());
  std::iota(columns.begin(), columns.end(), 0);

  std::size_t rows_read = 0;
  std::vector<std::uint32_t> origins;
  std::vector<double> column_values;
  std::vector<double> values;
  const auto add_rows = [&](const Batch& batch, std::size_t /*thread*/) {
    values.resize(batch.size() * width);
    for (std::size_t column = 0; column < width; ++column) {
      batch.numbers(first_value + column, column_values);
      for (std::size_t row = 0; row < batch.size(); ++row) {
        values[row * width + column] = column_values[row];
      }
    }
    if (grid.rows_by_id) {
      batch.positions(0, index, origins);
    }
    for (std::size_t row = 0; row < batch.size(); ++row, ++rows_read) {
      if (grid.rows_by_id || rows_read < width) {
        reading.take_row(grid.rows_by_id ? origins[row] : grid.destinations[rows_read],
                         grid.destinations, std::span(values).subspan(row * width, width));
      }
    }
  };
  const auto progress = [&](double share) { report_progress(context, "Reading the table", share); };
  table.scan({.columns = columns, .visit = add_rows, .progress = progress});
  if (!grid.rows_by_id && rows_read != width) {
    refuse(
        "{} has {} rows of numbers, but {} columns. Give a row for each, and label both with ids.",
        table.file().string(), rows_read, width);
  }
  return grid.description;
}

std::vector<std::string> ids_of_square_table(const CsvTable& table) {
  std::span<const std::string> labels = table.header();
  if (labels.size() > 1 && labels.back().empty()) {
    labels = labels.first(labels.size() - 1);
  }
  const auto numbers_from = [](std::size_t first, std::size_t count) {
    return collect<std::string>(indices_below(count),
                                [&](std::size_t i) { return std::to_string(first + i); });
  };
  if (const std::size_t rows = count_rows_below_first(table.file()); labels.size() != rows) {
    if (!labels.front().empty() && std::ranges::all_of(labels, is_number)) {
      return numbers_from(0, labels.size());
    }
    labels = labels.subspan(1);
  }
  if (are_default_labels(labels) && !labels.empty() && labels.front() == "V1") {
    return numbers_from(1, labels.size());
  }
  return {labels.begin(), labels.end()};
}

}  // namespace cityties::io
