#include "io/records.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>

#include "core/refuse.hpp"
#include "io/numbers.hpp"
#include "io/unicode.hpp"
#include "travel/selection.hpp"

namespace cityties::io {

Records::Records(Table& table, const std::vector<std::size_t>& text_columns,
                 const std::vector<std::size_t>& number_columns)
    : table_(table), texts_(table.header().size()), numbers_(table.header().size()) {
  std::vector<std::size_t> columns = text_columns;
  columns.insert(columns.end(), number_columns.begin(), number_columns.end());
  std::vector<double> values;
  const auto append = [&](const Batch& batch, std::size_t /*thread*/) {
    for (std::size_t row = 0; row < batch.size(); ++row) {
      row_numbers_.push_back(batch.row_number(row));
    }
    // A column that was asked for twice is filled once.
    for (std::size_t i = 0; i < text_columns.size(); ++i) {
      std::vector<std::string>& texts = texts_[columns[i]];
      for (std::size_t row = 0; texts.size() < size(); ++row) {
        texts.push_back(batch.text(i, row));
      }
    }
    for (std::size_t i = text_columns.size(); i < columns.size(); ++i) {
      if (std::vector<double>& numbers = numbers_[columns[i]]; numbers.size() < size()) {
        batch.numbers(i, values);
        numbers.insert(numbers.end(), values.begin(), values.end());
      }
    }
  };
  table.scan({.columns = columns, .visit = append});
  if (size() == 0) {
    refuse("{} has a header but no rows. Check the export.", table.file().string());
  }
}

std::string Records::place(std::size_t column, std::size_t row) const {
  return fmt::format("{}, row {}, column '{}'", table_.file().string(), row_numbers_[row],
                     table_.header()[column]);
}

void Records::keep(std::span<const std::uint32_t> rows) {
  const auto keep_in = [&](auto& columns) {
    for (auto& column : columns) {
      column = pick(column, column.empty() ? std::span<const std::uint32_t>() : rows);
    }
  };
  keep_in(texts_);
  keep_in(numbers_);
  row_numbers_ = pick(row_numbers_, rows);
}

const std::vector<std::string>& Records::filled_texts(std::size_t column) const {
  const std::vector<std::string>& texts = texts_[column];
  if (const auto blank = std::ranges::find(texts, ""); blank != texts.end()) {
    refuse("{}: the id is blank. Fill it in, or remove the row.",
           place(column, blank - texts.begin()));
  }
  return texts;
}

std::vector<std::uint32_t> Records::positions(std::size_t column, const IdIndex& index) const {
  std::vector<std::uint32_t> found;
  std::vector<std::string> strangers;
  std::set<std::string_view> named;
  for (const std::string& id : filled_texts(column)) {
    found.push_back(index.find(id));
    if (found.back() == IdIndex::unknown && named.insert(id).second) {
      strangers.push_back(id);
    }
  }
  if (!strangers.empty()) {
    index.refuse_unknown(place(column, std::ranges::find(found, IdIndex::unknown) - found.begin()),
                         strangers, "Add them there, or correct them here.");
  }
  return found;
}

Labels Records::labels(std::size_t column) const {
  std::vector<std::string> texts = texts_[column];
  std::ranges::replace_if(texts, means_missing, "(blank)");
  std::ranges::transform(texts, texts.begin(), composed);
  const std::set<std::string> names(texts.begin(), texts.end());
  std::map<std::string, std::string_view> spellings;
  for (const std::string& name : names) {
    const std::string key = folded(name.substr(0, name.find_last_not_of('.') + 1));
    if (const auto [other, is_new] = spellings.emplace(key, name); !is_new) {
      refuse(
          "{}: '{}' is so like '{}' that they may be one group. Spell them alike, or further "
          "apart.",
          place(column, std::ranges::find(texts, name) - texts.begin()), name, other->second);
    }
  }
  Labels labels{.column = table_.header()[column], .names = {names.begin(), names.end()}};
  std::ranges::stable_sort(labels.names, {}, [](const std::string& name) {
    return read_number(name, DecimalMark::point).value_or(std::numeric_limits<double>::infinity());
  });
  const IdIndex index(labels.names, "");
  for (const std::string& text : texts) {
    labels.of.push_back(index.find(text));
  }
  return labels;
}

const std::vector<std::string>& Records::ids(std::size_t column) const {
  const std::vector<std::string>& ids = filled_texts(column);
  const IdIndex index(ids, "");
  for (std::size_t row = 0; row < size(); ++row) {
    if (const std::size_t first = index.find(ids[row]); first != row) {
      refuse("{}: the id '{}' is also that of row {}. Give each row its own id, or merge the two.",
             place(column, row), ids[row], row_numbers_[first]);
    }
  }
  return ids;
}

const std::vector<double>& Records::finite_numbers(std::size_t column) const {
  const std::vector<double>& numbers = numbers_[column];
  for (std::size_t row = 0; row < size(); ++row) {
    if (!std::isfinite(numbers[row])) {
      refuse("{} is {}. Give a finite number, or remove the row.", place(column, row),
             std::isnan(numbers[row]) ? "blank" : "infinite");
    }
  }
  return numbers;
}

const std::vector<double>& Records::amounts(std::size_t column) const {
  const std::vector<double>& amounts = finite_numbers(column);
  for (std::size_t row = 0; row < size(); ++row) {
    if (amounts[row] < 0) {
      refuse("{} is {}. Give 0 or more.", place(column, row), amounts[row]);
    }
  }
  return amounts;
}

}  // namespace cityties::io
