#include "io/formats/table.hpp"

#include <algorithm>
#include <cmath>

#include "core/refuse.hpp"
#include "io/formats/csv_table.hpp"
#include "io/formats/gis_table.hpp"
#include "io/formats/memory_table.hpp"
#include "io/formats/numbers.hpp"
#include "io/formats/parquet_table.hpp"
#include "io/formats/workbook_table.hpp"

namespace cityties::io {

void Batch::find_ids(std::size_t column, const IdIndex& index,
                     std::span<std::uint32_t> found) const {
  std::string spare;
  for (std::size_t row = 0; row < size(); ++row) {
    found[row] = index.find(view(column, row, spare));
  }
}

void Batch::positions(std::size_t column, const IdIndex& index, std::vector<std::uint32_t>& found,
                      Strangers strangers) const {
  found.resize(size());
  find_ids(column, index, found);
  const std::size_t first = std::ranges::find(found, IdIndex::unknown) - found.begin();
  constexpr std::size_t most_named = 4;
  std::vector<std::string> named;
  std::string spare;
  for (std::size_t row = first; row < found.size() && named.size() < most_named; ++row) {
    if (found[row] != IdIndex::unknown) {
      continue;
    }
    const std::string_view id = view(column, row, spare);
    if (id.empty() && named.empty()) {
      refuse_blank_id(describe_cell(column, row));
    }
    if (id == table_.header()[columns_[column]] && named.empty()) {
      refuse(
          "{}: the header is there again, as where files were joined end to end. Remove that "
          "row, or give the folder of those files.",
          describe_cell(column, row));
    }
    if (strangers == Strangers::refuse && std::ranges::count(named, id) == 0) {
      named.emplace_back(id);
    }
  }
  if (!named.empty()) {
    index.refuse_unknown(describe_cell(column, first), named);
  }
}

std::string Batch::describe_cell(std::size_t column, std::size_t row) const {
  return fmt::format("{}, row {}, column '{}'", table_.file().string(), row_number(row),
                     table_.header()[columns_[column]]);
}

double Batch::number_in_text(std::size_t column, std::size_t row, DecimalMark mark,
                             DecimalMark usual) const {
  std::string spare;
  const std::string_view text = view(column, row, spare);
  if (mark == DecimalMark::detect && text.find(',') == std::string_view::npos) {
    mark = usual;
  }
  std::optional<double> value = read_number(text, mark);
  if (mark == DecimalMark::detect) {
    const std::optional<double> with_comma = read_number(text, DecimalMark::comma);
    if (value && with_comma && !std::isnan(*value) && *value != *with_comma) {
      refuse(
          "{}: '{}' could be {} or {}. Say which mark is the decimal one: `decimal=point` or "
          "comma.",
          describe_cell(column, row), text, *value, *with_comma);
    }
    value = value ? value : with_comma;
  }
  if (value) {
    return *value;
  }
  if (is_clock_time(text)) {
    refuse(
        "{}: '{}' is in a clock's format, and may be hours or minutes. Give plain numbers: in a "
        "spreadsheet, a time multiplied by 1440 is minutes.",
        describe_cell(column, row), text);
  }
  refuse("{}: '{:.60}' is not a number{}. Correct it, or remove the row if it is a second header.",
         describe_cell(column, row), text,
         mark == DecimalMark::comma ? " with a decimal comma, as the file's others are" : "");
}

DecimalMark Batch::judge_decimal_mark(std::size_t column, DecimalMark given) const {
  if (given != DecimalMark::detect) {
    return given;
  }
  DecimalEvidence evidence;
  std::string spare;
  for (std::size_t row = 0; row < size(); ++row) {
    evidence.add(view(column, row, spare));
  }
  return evidence.verdict();
}

std::unique_ptr<Table> open_table(const Context& context, const Source& source,
                                  const TableOptions& options) {
  const Input& file = source.input;
  switch (source.format) {
    case Format::text:
      return std::make_unique<CsvTable>(context, source, options);
    case Format::parquet:
      return open_parquet(context, file, options);
    case Format::memory_table:
      return open_memory_table(context, file, options);
    case Format::json:
    case Format::gis_layer:
      return open_layer(context, source, options);
    case Format::raster:
      return open_raster(context, source, options);
    case Format::workbook:
      return open_workbook(context, source, options);
    default:
      refuse("{} holds matrices, where a table with named columns is needed.", file.string());
  }
}

}  // namespace cityties::io
