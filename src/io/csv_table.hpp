#pragma once

#include <string>
#include <vector>

#include "io/csv_layout.hpp"
#include "io/table.hpp"
#include "io/text_blocks.hpp"

namespace cityties::io {

/// Delimited text, gzipped or not. A quoted cell may hold line breaks if it is read on one thread.
class CsvTable final : public Table {
 public:
  CsvTable(const Input& file, const TableHints& hints) : CsvTable(file, TextBlocks(file), hints) {}

  /// For text that was made from the file. `outlines` are those of the rows below its first.
  CsvTable(const Input& file, TextBlocks blocks, const TableHints& hints,
           std::vector<Outline> outlines = {});

  [[nodiscard]] const std::vector<std::string>& header() const override { return layout_.header; }
  [[nodiscard]] const CsvLayout& layout() const { return layout_; }

  [[nodiscard]] const Outline* outline(std::size_t row_number) const override {
    return row_number - 2 < outlines_.size() ? &outlines_[row_number - 2] : nullptr;
  }

  /// For a file whose first row turns out to be data. The columns are then named by number.
  void read_header_as_data();

  void scan(const Scan& scan) override;

 private:
  void scan_in_order(const Scan& scan);
  void scan_in_parallel(const Scan& scan);

  TextBlocks blocks_;
  std::vector<Outline> outlines_;
  /// The first block, which the layout was found in.
  std::string head_;
  CsvLayout layout_;
};

}  // namespace cityties::io
