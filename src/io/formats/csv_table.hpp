#pragma once

#include <string>
#include <vector>

#include "io/formats/csv_layout.hpp"
#include "io/formats/table.hpp"

namespace cityties::io {

/// Delimited text, packed or not.
class CsvTable final : public Table {
 public:
  CsvTable(const Context& context, Source source, const TableOptions& options);

  [[nodiscard]] const std::vector<std::string>& header() const override { return layout_.header; }
  [[nodiscard]] std::string title() const override { return layout_.title; }
  [[nodiscard]] const CsvLayout& layout() const { return layout_; }

  [[nodiscard]] bool may_lack_header() const override { return true; }
  void read_header_as_data() override;

  void scan(const Scan& scan) override;

 private:
  const Context& context_;
  Source source_;
  /// The length of the byte-order mark, which the layout's offsets leave out.
  std::size_t mark_bytes_ = 0;
  CsvLayout layout_;
};

}  // namespace cityties::io
