#pragma once

#include <arrow/type_fwd.h>

#include <cstddef>
#include <span>

#include "io/formats/table.hpp"

namespace cityties::io {

/// Rows held in Arrow arrays, one for each column asked for.
class ArrowBatch final : public Batch {
 public:
  ArrowBatch(const Table& table, std::span<const std::size_t> columns, arrow::ArrayVector arrays,
             std::size_t first_row);

  [[nodiscard]] std::size_t size() const override;
  [[nodiscard]] std::size_t row_number(std::size_t row) const override { return first_row_ + row; }
  [[nodiscard]] std::string_view view(std::size_t column, std::size_t row,
                                      std::string& spare) const override;
  [[nodiscard]] bool is_text(std::size_t column) const override;
  [[nodiscard]] std::vector<std::string> ordered_categories(std::size_t column) const override;
  void numbers(std::size_t column, std::vector<double>& values) const override;
  void find_ids(std::size_t column, const IdIndex& index,
                std::span<std::uint32_t> found) const override;

  /// A binary cell as it is stored; empty if it is null.
  [[nodiscard]] std::string_view bytes(std::size_t column, std::size_t row) const;

 private:
  arrow::ArrayVector arrays_;
  DecimalMark decimal_mark_;
  std::size_t first_row_;
};

}  // namespace cityties::io
