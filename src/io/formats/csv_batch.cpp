#include "io/formats/csv_batch.hpp"

#include <arrow/csv/options.h>
#include <arrow/csv/parser.h>
#include <arrow/memory_pool.h>

#include <optional>
#include <tuple>

#include "io/formats/arrow_status.hpp"

namespace cityties::io {
namespace {

/// Most times are short whole numbers, and this is several times quicker than the general way.
std::optional<double> read_digits(std::string_view text) {
  if (text.empty() || text.size() > 9) {
    return std::nullopt;
  }
  int value = 0;
  for (const char digit : text) {
    if (digit < '0' || digit > '9') {
      return std::nullopt;
    }
    value = 10 * value + (digit - '0');
  }
  return value;
}

}  // namespace

CsvBatch::CsvBatch(const CsvTable& table, std::span<const std::size_t> columns)
    : Batch(table, columns), table_(table), width_(columns.size()) {}

CsvBatch::~CsvBatch() = default;

bool CsvBatch::parse(std::string_view& text, std::size_t& row) {
  if (text.empty()) {
    return false;
  }
  std::string fault;
  arrow::csv::ParseOptions options;
  options.delimiter = table_.layout().delimiter;
  options.ignore_empty_lines = false;
  options.invalid_row_handler = [&](const arrow::csv::InvalidRow& invalid) {
    if (invalid.text.find_first_not_of(" \t,;|\"") == std::string_view::npos) {
      skipped_.push_back(invalid.number);
      return arrow::csv::InvalidRowResult::Skip;
    }
    fault = fmt::format(
        "{}, row {} has {} cells where the header has {}: '{:.80}'. Mend or remove that row, and "
        "put quotes around any cell that holds the delimiter.",
        table_.file().string(), invalid.number, invalid.actual_columns, invalid.expected_columns,
        invalid.text);
    return arrow::csv::InvalidRowResult::Error;
  };
  skipped_.clear();
  first_row_ = row;
  // Arrow's own allocator would first clear several huge pages, which a small table never needs.
  parser_ = std::make_unique<arrow::csv::BlockParser>(
      arrow::system_memory_pool(), options, static_cast<std::int32_t>(table_.header().size()),
      static_cast<std::int64_t>(row));
  std::uint32_t length = 0;
  const arrow::Status status = parser_->ParseFinal(text, &length);
  if (!fault.empty()) {
    throw InputError(fault);
  }
  require_ok(status, table_.file());
  text.remove_prefix(length);
  row += parser_->total_num_rows();
  gather_cells();
  return length > 0;
}

void CsvBatch::gather_cells() {
  parsed_rows_ = parser_->num_rows();
  cells_.resize(width_ * parsed_rows_);
  std::string_view* next = cells_.data();
  const auto keep = [&](const std::uint8_t* data, std::uint32_t size, bool /*quoted*/) {
    const std::string_view cell(reinterpret_cast<const char*>(data), size);
    const bool is_clean = size == 0 || (data[0] > '\'' && data[size - 1] > ' ');
    *next++ = is_clean ? cell : clean_cell(cell);
    return arrow::Status::OK();
  };
  for (std::size_t column = 0; column < width_; ++column) {
    std::ignore = parser_->VisitColumn(static_cast<std::int32_t>(table_column(column)), keep);
  }
  kept_.clear();
  for (std::uint32_t row = 0; row < parsed_rows_; ++row) {
    for (std::size_t column = 0; column < width_; ++column) {
      if (!cells_[column * parsed_rows_ + row].empty()) {
        kept_.push_back(row);
        break;
      }
    }
  }
}

std::size_t CsvBatch::row_number(std::size_t row) const {
  std::size_t number = first_row_ + kept_[row];
  for (const std::size_t skipped : skipped_) {
    number += skipped <= number ? 1 : 0;
  }
  return number;
}

void CsvBatch::find_ids(std::size_t column, const IdIndex& index,
                        std::span<std::uint32_t> found) const {
  for (std::size_t row = 0; row < size(); ++row) {
    const std::string_view id = cell(column, row);
    found[row] = row > 0 && id == cell(column, row - 1) ? found[row - 1] : index.find(id);
  }
}

void CsvBatch::numbers(std::size_t column, std::vector<double>& values) const {
  const CsvLayout& layout = table_.layout();
  const DecimalMark mark = layout.decimal_marks[table_column(column)];
  const DecimalMark usual =
      layout.delimiter == ',' || layout.delimiter == ' ' ? DecimalMark::point : DecimalMark::detect;
  values.resize(size());
  for (std::size_t row = 0; row < size(); ++row) {
    const std::optional<double> whole = read_digits(cell(column, row));
    values[row] = whole ? *whole : number_in_text(column, row, mark, usual);
  }
}

}  // namespace cityties::io
