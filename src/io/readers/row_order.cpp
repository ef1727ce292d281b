#include "io/readers/row_order.hpp"

#include <algorithm>

#include "core/doubts.hpp"
#include "core/vectors.hpp"
#include "io/formats/numbers.hpp"
#include "io/readers/places.hpp"
#include "io/readers/roles.hpp"

namespace cityties::io {
namespace {

/// A number reads the same however many digits a program saved it with.
std::string comparable(const std::string& text) {
  const std::optional<double> number = read_number(text, DecimalMark::point);
  return number ? fmt::format("{:.7g}", *number) : text;
}

/// What tells a table's rows apart and would not change in a scenario: its columns of words, and
/// its places.
std::vector<IdColumn> read_landmarks(const Input& file, const ZoneFileOptions& options) {
  const Context quiet;
  TableOptions table_options =
      options_for({roles::population(options.population_column), any_coordinate(options.places)},
                  options.decimal_mark);
  table_options.coarsen = options.coarsen;
  const auto table = open_table(quiet, file, table_options);
  Columns columns(*table);
  const std::optional places =
      find_place_columns(columns, columns_if_present(columns, options.places));
  const std::vector<std::size_t> left = columns.left();
  const std::vector<std::string> cells =
      left.empty() ? std::vector<std::string>() : columns.first_cells(left);
  std::vector<std::size_t> words;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (!is_number(cells[i])) {
      words.push_back(left[i]);
    }
  }
  std::vector<std::size_t> read = places ? places->axes : std::vector<std::size_t>();
  std::ranges::copy(left, std::back_inserter(read));
  const Records records(*table, read, {});

  auto landmarks = collect<IdColumn>(words, [&](std::size_t column) {
    return IdColumn{fmt::format("'{}'", columns.name(column)), records.texts(column)};
  });
  const auto place_of = [&](std::size_t row) {
    if (places->axes.empty()) {
      const Places& centres = places->shapes->centres;
      const std::size_t shape = records.row_number(row) - 1;
      return fmt::format("{:.7g} {:.7g}", centres.x[shape], centres.y[shape]);
    }
    return comparable(records.texts(places->axes[0])[row]) + " " +
           comparable(records.texts(places->axes[1])[row]);
  };
  if (places) {
    landmarks.push_back(
        {"the places", collect<std::string>(indices_below(records.size()), place_of)});
  }
  return landmarks;
}

/// Only a text that each table has once can show it. Where one table has a further row, such as a
/// total, the others must still come in the same order.
bool is_reordered(std::span<const std::string> base, std::span<const std::string> changed) {
  TextMap<std::array<std::size_t, 2>> counts;
  for (const std::string& text : base) {
    ++counts[text][0];
  }
  for (const std::string& text : changed) {
    ++counts[text][1];
  }
  const IdIndex index(base, "");
  std::size_t previous = 0;
  for (std::size_t row = 0; row < changed.size(); ++row) {
    if (!changed[row].empty() && counts[changed[row]] == std::array{1UL, 1UL}) {
      const std::size_t was = index.find(changed[row]);
      if (base.size() == changed.size() ? was != row : was < previous) {
        return true;
      }
      previous = was;
    }
  }
  return false;
}

}  // namespace

void check_same_order(const Context& context, const Input& base, const Input& changed,
                      const ZoneFileOptions& options) {
  const std::vector<IdColumn> before = read_landmarks(base, options);
  for (const IdColumn& after : read_landmarks(changed, options)) {
    const auto same = std::ranges::find(before, lowercase(after.name),
                                        [](const IdColumn& one) { return lowercase(one.name); });
    if (same != before.end() && is_reordered(same->ids, after.ids)) {
      question(context, Doubt::ids,
               fmt::format("{} is joined to {} row by row, for want of ids, but it has {} in "
                           "another order.",
                           changed.string(), base.string(), after.name),
               "Sort the two alike, or name a column that tells the zones apart with `id_column`.");
      return;
    }
  }
}

}  // namespace cityties::io
