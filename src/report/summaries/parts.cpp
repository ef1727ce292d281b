#include "report/summaries/parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/table_parts.hpp"

namespace cityties::report {
namespace {

Json number_json(double number) {
  const bool is_whole = number == std::trunc(number) && std::abs(number) < 1e15;
  return is_whole ? Json(static_cast<std::int64_t>(number)) : Json(number);
}

}  // namespace

std::string_view name_of(Device device) {
  return device == Device::gpu ? "gpu" : "cpu";
}

Json rows_json(const DataTable& table) {
  Json rows = Json::array();
  for (std::size_t row = 0; row < table.rows(); ++row) {
    Json& entry = rows.emplace_back();
    for (const DataTable::Column& column : table.columns) {
      entry[column.name] =
          column.texts.empty() ? number_json(column.numbers[row]) : Json(column.texts[row]);
    }
  }
  return rows;
}

std::string aligned(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    std::ranges::transform(
        row, widths, widths.begin(),
        [](const std::string& cell, std::size_t width) { return std::max(cell.size(), width); });
  }
  std::string table;
  for (const Row& row : rows) {
    table += fmt::format("{:<{}}", row[0], widths[0]);
    for (std::size_t column = 1; column < row.size(); ++column) {
      table += fmt::format("   {:>{}}", row[column], widths[column]);
    }
    table += '\n';
  }
  return table;
}

Json rows_json(const analysis::Tables& tables, const std::string& name) {
  return tables.contains(name) ? rows_json(tables.at(name)()) : Json::array();
}

Json line_json(const LineFit& line) {
  DataTable table;
  analysis::add_line_fits(table, {&line, 1});
  return rows_json(table)[0];
}

Json interval_json(Interval interval) {
  return {interval.low, interval.high};
}

}  // namespace cityties::report
