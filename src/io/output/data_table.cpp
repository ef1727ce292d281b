#include "cityties/data_table.hpp"

#include <algorithm>
#include <iterator>
#include <stdexcept>

namespace cityties {

const DataTable::Column* DataTable::find(std::string_view name) const {
  const auto column = std::ranges::find(columns, name, &Column::name);
  return column == columns.end() ? nullptr : &*column;
}

const std::vector<double>& DataTable::numbers(std::string_view name) const {
  const Column* column = find(name);
  if (column == nullptr) {
    throw std::out_of_range("The table has no column '" + std::string(name) + "'.");
  }
  return column->numbers;
}

void DataTable::append(DataTable more) {
  if (columns.empty()) {
    *this = std::move(more);
    return;
  }
  for (std::size_t i = 0; i < columns.size(); ++i) {
    std::ranges::move(more.columns[i].texts, std::back_inserter(columns[i].texts));
    std::ranges::copy(more.columns[i].numbers, std::back_inserter(columns[i].numbers));
  }
}

}  // namespace cityties
