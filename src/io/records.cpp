#include "io/records.hpp"

#include <cmath>

#include "core/refuse.hpp"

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

const std::vector<std::string>& Records::ids(std::size_t column) const {
  const std::vector<std::string>& ids = texts_[column];
  const IdIndex index(ids, "");
  for (std::size_t row = 0; row < size(); ++row) {
    if (ids[row].empty()) {
      refuse("{}: the id is blank. Fill it in, or remove the row.", place(column, row));
    }
    if (const std::size_t first = index.find(ids[row]); first != row) {
      refuse("{}: the id '{}' is also that of row {}. Give each row its own id, or merge the two.",
             place(column, row), ids[row], row_numbers_[first]);
    }
  }
  return ids;
}

const std::vector<double>& Records::amounts(std::size_t column) const {
  const std::vector<double>& amounts = numbers_[column];
  for (std::size_t row = 0; row < size(); ++row) {
    if (std::isnan(amounts[row])) {
      refuse("{} is blank. Fill it in, with 0 if that is meant.", place(column, row));
    }
    if (std::isinf(amounts[row]) || amounts[row] < 0) {
      refuse("{} is {}. Give a finite number, 0 or more.", place(column, row), amounts[row]);
    }
  }
  return amounts;
}

}  // namespace cityties::io
