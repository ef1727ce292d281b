#include "io/output/sheet.hpp"

#include <algorithm>
#include <iterator>

namespace cityties::io {

const Sheet::Column* Sheet::find(std::string_view name) const {
  const auto column = std::ranges::find(columns, name, &Column::name);
  return column == columns.end() ? nullptr : &*column;
}

void Sheet::append(Sheet more) {
  if (columns.empty()) {
    *this = std::move(more);
    return;
  }
  for (std::size_t i = 0; i < columns.size(); ++i) {
    std::ranges::move(more.columns[i].texts, std::back_inserter(columns[i].texts));
    std::ranges::copy(more.columns[i].numbers, std::back_inserter(columns[i].numbers));
  }
}

}  // namespace cityties::io
