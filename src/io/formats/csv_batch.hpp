#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "io/formats/csv_table.hpp"
#include "io/formats/table.hpp"

namespace arrow::csv {
class BlockParser;
}

namespace cityties::io {

/// Rows that Arrow's parser has split into cells. They are converted here, so that ids stay text,
/// numbers may have decimal commas, and a fault can be given its row.
class CsvBatch final : public Batch {
 public:
  CsvBatch(const CsvTable& table, std::span<const std::size_t> columns);
  CsvBatch(const CsvBatch&) = delete;
  CsvBatch& operator=(const CsvBatch&) = delete;
  ~CsvBatch() override;

  /// Takes rows off the front of `text`, the first being number `row`, and advances both.
  /// False if none was left.
  bool parse(std::string_view& text, std::size_t& row);

  [[nodiscard]] std::size_t size() const override { return kept_.size(); }
  [[nodiscard]] std::size_t row_number(std::size_t row) const override;
  [[nodiscard]] std::string_view view(std::size_t column, std::size_t row,
                                      std::string& /*spare*/) const override {
    return cell(column, row);
  }
  void numbers(std::size_t column, std::vector<double>& values) const override;
  void find_ids(std::size_t column, const IdIndex& index,
                std::span<std::uint32_t> found) const override;

 private:
  void gather_cells();
  [[nodiscard]] std::string_view cell(std::size_t column, std::size_t row) const {
    return cells_[column * parsed_rows_ + kept_[row]];
  }

  const CsvTable& table_;
  std::size_t width_;
  std::unique_ptr<arrow::csv::BlockParser> parser_;
  std::size_t first_row_ = 0;
  std::size_t parsed_rows_ = 0;
  /// [column][parsed row]
  std::vector<std::string_view> cells_;
  /// The parsed rows that are not blank.
  std::vector<std::uint32_t> kept_;
  /// The numbers of the blank rows that the parser left out for their width.
  std::vector<std::size_t> skipped_;
};

}  // namespace cityties::io
