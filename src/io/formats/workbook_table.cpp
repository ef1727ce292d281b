#include "io/formats/workbook_table.hpp"

#include <algorithm>

#include "core/vectors.hpp"
#include "io/formats/gis.hpp"
#include "io/formats/numbers.hpp"
#include "io/formats/text_rows.hpp"

namespace cityties::io {
namespace {

const SheetCell& cell_at(const SheetRow& row, std::size_t column) {
  static const SheetCell blank;
  return column < row.cells.size() ? row.cells[column] : blank;
}

class SheetBatch final : public Batch {
 public:
  SheetBatch(const Table& table, std::span<const std::size_t> columns,
             std::span<const SheetRow> rows)
      : Batch(table, columns), decimal_mark_(table.options().decimal_mark) {
    for (const SheetRow& row : rows) {
      const auto is_filled = [&](std::size_t column) { return !cell_at(row, column).text.empty(); };
      if (std::ranges::any_of(columns, is_filled)) {
        rows_.push_back(&row);
      }
    }
  }

  [[nodiscard]] std::size_t size() const override { return rows_.size(); }
  [[nodiscard]] std::size_t row_number(std::size_t row) const override {
    return rows_[row]->number;
  }

  [[nodiscard]] std::string_view view(std::size_t column, std::size_t row,
                                      std::string& /*spare*/) const override {
    return cell_at(*rows_[row], table_column(column)).text;
  }

  /// A sheet stores its numbers with a decimal point in every country. Only texts are in doubt.
  void numbers(std::size_t column, std::vector<double>& values) const override {
    const auto is_stored_number = [&](std::size_t row) {
      return cell_at(*rows_[row], table_column(column)).is_number;
    };
    DecimalEvidence evidence;
    for (std::size_t row = 0; row < size(); ++row) {
      evidence.add(is_stored_number(row) ? "" : text(column, row));
    }
    const DecimalMark mark =
        decimal_mark_ == DecimalMark::detect ? evidence.verdict() : decimal_mark_;
    values.resize(size());
    for (std::size_t row = 0; row < size(); ++row) {
      values[row] = number_in_text(column, row, is_stored_number(row) ? DecimalMark::point : mark,
                                   DecimalMark::point);
    }
  }

 private:
  DecimalMark decimal_mark_;
  std::vector<const SheetRow*> rows_;
};

class WorkbookTable final : public Table {
 public:
  WorkbookTable(const Context& context, const Source& source, const TableOptions& options)
      : Table(source.input, options), rows_(gis().read_sheet(context, source)) {
    for (const SheetRow& row : rows_) {
      width_ = std::max(width_, row.cells.size());
    }
    const std::size_t sample = std::min(header_search_rows, rows_.size());
    const std::vector<TextRow> first_rows = as_text(std::span(rows_).first(sample));
    const HeaderChoice choice = find_header(first_rows, options);
    header_ = first_rows[choice.header].cells;
    title_ = text_of(std::span(first_rows).first(choice.header));
    header_row_ = choice.header;
    first_row_ = choice.body;
    const std::size_t footnotes = count_footnotes(
        as_text(std::span(rows_).last(std::min(sample, rows_.size() - first_row_))), header_);
    rows_.resize(rows_.size() - footnotes);
    note_passed_over(context, file(), first_row_ - 1, "above");
    note_passed_over(context, file(), footnotes, "below");
  }

  [[nodiscard]] const std::vector<std::string>& header() const override { return header_; }
  [[nodiscard]] std::string title() const override { return title_; }
  [[nodiscard]] bool may_lack_header() const override { return true; }

  void read_header_as_data() override {
    first_row_ = header_row_;
    header_ = numbered_columns(width_);
  }

  void scan(const Scan& scan) override {
    scan.visit(SheetBatch(*this, scan.columns, std::span(rows_).subspan(first_row_)), 0);
  }

 private:
  [[nodiscard]] std::vector<TextRow> as_text(std::span<const SheetRow> rows) const {
    return collect<TextRow>(rows, [&](const SheetRow& row) {
      TextRow text{collect<std::string>(row.cells, &SheetCell::text), row.number};
      text.cells.resize(width_);
      return text;
    });
  }

  std::vector<SheetRow> rows_;
  std::size_t width_ = 0;
  std::vector<std::string> header_;
  std::string title_;
  /// Positions among the rows.
  std::size_t header_row_ = 0;
  std::size_t first_row_ = 0;
};

}  // namespace

std::unique_ptr<Table> open_workbook(const Context& context, const Source& source,
                                     const TableOptions& options) {
  return std::make_unique<WorkbookTable>(context, source, options);
}

}  // namespace cityties::io
