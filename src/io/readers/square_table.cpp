#include "io/readers/square_table.hpp"

#include <algorithm>

#include "core/doubts.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/formats/numbers.hpp"
#include "io/readers/column_names.hpp"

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

/// Blanks and words for infinity are values too.
bool is_value(const std::string& text) {
  return read_number(text, DecimalMark::point) || read_number(text, DecimalMark::comma);
}

std::vector<std::size_t> all_columns(const Table& table) {
  return collect<std::size_t>(indices_below(table.header().size()), std::identity());
}

std::size_t count_rows(Table& table) {
  std::size_t rows = 0;
  table.scan({.columns = all_columns(table),
              .visit = [&](const Batch& batch, std::size_t /*thread*/) { rows += batch.size(); }});
  return rows;
}

struct Grid {
  /// Whether the first column holds labels, and whether the header holds ids.
  bool has_row_labels = false;
  bool columns_by_id = false;
  /// The position of each column's id.
  std::vector<std::uint32_t> destinations{};
};

Grid grid_of_ids(std::span<const std::string> labels, bool has_row_labels, const IdIndex& index) {
  return {has_row_labels, true,
          collect<std::uint32_t>(labels, [&](const std::string& id) { return index.find(id); })};
}

void require_distinct(const Table& table, std::span<const std::string> labels) {
  std::vector<std::string> sorted(labels.begin(), labels.end());
  std::ranges::sort(sorted);
  if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
    refuse("{}: the header names an id twice, '{}'. Give each one column.", table.file().string(),
           *twice);
  }
}

/// A delimiter after the last id makes no column.
std::span<const std::string> without_blank_end(std::span<const std::string> header,
                                               const IdIndex& index) {
  const bool has_corner =
      header.front().empty() ? header.size() == index.ids().size() + 2 : !is_value(header.front());
  const bool ends_blank = header.size() > 2 && header.back().empty() && has_corner &&
                          are_ids(header.subspan(1, header.size() - 2), index);
  return header.first(header.size() - (ends_blank ? 1 : 0));
}

/// Where the zones are a subset, the header must hold ids, and the count of rows tells whether the
/// first column does too.
Grid understand_with_strangers(Table& table, const IdIndex& index) {
  std::span<const std::string> header = table.header();
  header = header.first(header.size() - (header.size() > 1 && header.back().empty() ? 1 : 0));
  const bool has_row_labels = header.front().empty() || count_rows(table) != header.size();
  const auto labels = header.subspan(has_row_labels ? 1 : 0);
  require_distinct(table, labels);
  return grid_of_ids(labels, has_row_labels, index);
}

Grid understand(Table& table, const IdIndex& index, const std::string& long_columns) {
  const std::span<const std::string> header = without_blank_end(table.header(), index);
  const std::size_t count = index.ids().size();
  const std::string& corner = header.front();
  const bool has_corner = header.size() > 1 && index.find(corner) == IdIndex::unknown &&
                          (corner.empty() || !is_value(corner));
  const bool has_row_labels =
      header.size() == count + 1 || (has_corner && are_ids(header.subspan(1), index));
  const auto labels = header.subspan(has_row_labels ? 1 : 0);
  const bool are_values = std::ranges::all_of(labels, is_value);
  // A first row such as 0, 1, 2 could be labels or data, and the count of rows tells which.
  const auto is_header = [&] {
    return has_row_labels ? has_corner : !are_values || count_rows(table) + 1 != count;
  };
  if ((has_row_labels || labels.size() == count) && are_ids(labels, index) && is_header()) {
    require_distinct(table, labels);
    return grid_of_ids(labels, has_row_labels, index);
  }
  if (labels.size() == count && are_default_labels(labels) && is_header()) {
    return {has_row_labels, false, indices_below(count)};
  }
  if (labels.size() == count && are_values && !(has_corner && has_row_labels)) {
    table.read_header_as_data();
    return {has_row_labels, false, indices_below(count)};
  }
  std::vector<std::string> strangers(header.begin() + (has_corner ? 1 : 0), header.end());
  std::erase_if(strangers, [&](const auto& id) { return index.find(id) != IdIndex::unknown; });
  const bool has_some_ids = has_corner && strangers.size() + 1 < header.size();
  if (strangers.empty() || (labels.size() != count && !has_some_ids)) {
    refuse(
        "{} is neither a long table nor a square one. A long table needs columns such as {}, and "
        "a square one a column for each of the {} ids; its first row is {}.",
        table.file().string(), long_columns, count, quote_some(header, 6));
  }
  index.refuse_unknown(table.file().string() + ", header", strangers);
}

/// Columns with no ids are in the zones' order. The rows' labels must then be too, or be numbers
/// that say nothing.
void require_rows_in_order(const Input& file, std::span<const std::string> labels,
                           const IdIndex& index) {
  if (!are_ids(labels, index) && are_default_labels(labels)) {
    return;
  }
  if (index.find_all(labels, file.string() + ", first column") != indices_below(labels.size())) {
    refuse(
        "{} has ids on its rows, in another order than the zones', and none on its columns. Label "
        "the columns with their ids too.",
        file.string());
  }
}

/// R and pandas number the side of a table that has no names, and those numbers may be ids too. The
/// shortest times then lie on the diagonal of the file, and not on the one that the labels give.
struct DiagonalWatch {
  std::size_t rows_off_it = 0;
  std::size_t with_least_on_it = 0;

  void add(std::size_t row, std::uint32_t origin, std::span<const std::uint32_t> destinations,
           std::span<const double> values) {
    if (row < values.size() && destinations[row] != origin) {
      ++rows_off_it;
      const auto no_longer =
          std::ranges::count_if(values, [&](double one) { return one <= values[row]; });
      with_least_on_it += no_longer == 1 ? 1 : 0;
    }
  }
};

}  // namespace

Matched read_square_table(const Context& context, Table& table, const IdIndex& index,
                          const SquareReading& reading) {
  const Grid grid = reading.strangers == Strangers::allow
                        ? understand_with_strangers(table, index)
                        : understand(table, index, reading.long_columns);
  const std::size_t width = grid.destinations.size();
  const std::size_t first_value = grid.has_row_labels ? 1 : 0;
  const bool rows_by_id = grid.has_row_labels && grid.columns_by_id;

  std::size_t rows_read = 0;
  std::vector<std::string> row_labels;
  DiagonalWatch diagonal;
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
    if (rows_by_id) {
      batch.positions(0, index, origins, reading.strangers);
    }
    for (std::size_t row = 0; row < batch.size(); ++row, ++rows_read) {
      const std::span row_values = std::span(values).subspan(row * width, width);
      if (rows_by_id) {
        diagonal.add(rows_read, origins[row], grid.destinations, row_values);
        reading.take_row(origins[row], grid.destinations, row_values);
      } else if (rows_read < width) {
        row_labels.push_back(batch.text(0, row));
        reading.take_row(grid.destinations[rows_read], grid.destinations, row_values);
      }
    }
  };
  const auto progress = [&](double share) { report_progress(context, "Reading the table", share); };
  table.scan({.columns = all_columns(table), .visit = add_rows, .progress = progress});

  const Input& file = table.file();
  if (!rows_by_id && rows_read != width) {
    refuse(
        "{} has {} rows of numbers, but {} columns. Give a row for each, and label both with ids.",
        file.string(), rows_read, width);
  }
  if (!rows_by_id && grid.has_row_labels) {
    require_rows_in_order(file, row_labels, index);
  }
  if (diagonal.rows_off_it >= 2 && diagonal.with_least_on_it == diagonal.rows_off_it) {
    question(context, Doubt::ids,
             file.string() +
                 " has its least values on the diagonal, though the labels of its rows "
                 "and columns are in different orders, so one set may be mere numbers.",
             "Label both with the ids.");
  }
  return grid.columns_by_id ? Matched::by_id : Matched::by_position;
}

void check_rows_are_origins(const Context& context, const Input& file, const std::string& corner) {
  const std::vector<std::string> words = words_of(corner);
  const auto first_of = [&](std::string_view names) {
    return std::ranges::find_if(words, [&](const auto& word) { return has_word(word, names); });
  };
  const auto origin = first_of(origin_words);
  const auto destination = first_of(destination_words);
  // "Minutes to" speaks of the columns.
  if (destination < origin &&
      (destination == words.begin() || origin != words.end() || *destination != "to")) {
    question(context, Doubt::one_way,
             fmt::format("{}: its corner, '{}', says that the rows are destinations, but they are "
                         "read as origins.",
                         file.string(), corner),
             "Transpose the table.");
  }
}

std::vector<std::string> ids_of_square_table(Table& table) {
  std::span<const std::string> labels = table.header();
  if (labels.size() > 1 && labels.back().empty()) {
    labels = labels.first(labels.size() - 1);
  }
  const auto numbers_from = [](std::size_t first, std::size_t count) {
    return collect<std::string>(indices_below(count),
                                [&](std::size_t i) { return std::to_string(first + i); });
  };
  if (const std::size_t rows = count_rows(table); labels.size() != rows) {
    if (!labels.front().empty() && std::ranges::all_of(labels, is_value)) {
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
