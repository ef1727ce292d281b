#pragma once

// A table, whatever its format, as typed columns that are read in batches of rows.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cityties/files.hpp"
#include "io/formats/id_index.hpp"
#include "io/formats/shapes.hpp"
#include "io/formats/source.hpp"

namespace cityties::io {

class Table;

/// Ids that are not among those looked for.
enum class Strangers : bool { refuse, allow };

/// Some rows. A `column` here is a position in the list that was asked for.
class Batch {
 public:
  Batch(const Table& table, std::span<const std::size_t> columns)
      : table_(table), columns_(columns) {}
  virtual ~Batch() = default;

  [[nodiscard]] virtual std::size_t size() const = 0;

  /// As a spreadsheet would number it.
  [[nodiscard]] virtual std::size_t row_number(std::size_t row) const = 0;

  /// Empty where a cell is blank.
  [[nodiscard]] std::string text(std::size_t column, std::size_t row) const {
    std::string spare;
    return std::string(view(column, row, spare));
  }

  /// The same without a copy. A text that has to be made is put in `spare`.
  [[nodiscard]] virtual std::string_view view(std::size_t column, std::size_t row,
                                              std::string& spare) const = 0;

  /// Whether the format itself says that the column holds text, as a CSV file cannot.
  [[nodiscard]] virtual bool is_text(std::size_t /*column*/) const { return false; }

  /// If the column holds categories that have an order, all of them in that order.
  [[nodiscard]] virtual std::vector<std::string> ordered_categories(std::size_t /*column*/) const {
    return {};
  }

  /// NaN where a cell is blank. Anything else that is not a number is refused.
  virtual void numbers(std::size_t column, std::vector<double>& values) const = 0;

  /// The position of each cell's id, or IdIndex::unknown.
  virtual void find_ids(std::size_t column, const IdIndex& index,
                        std::span<std::uint32_t> found) const;

  /// As find_ids, but refuses a blank. An id that is not in the index is refused too, unless
  /// `strangers` are allowed.
  void positions(std::size_t column, const IdIndex& index, std::vector<std::uint32_t>& found,
                 Strangers strangers = Strangers::refuse) const;

  /// "zones.csv, row 7, column 'population'"
  [[nodiscard]] std::string describe_cell(std::size_t column, std::size_t row) const;

 protected:
  [[nodiscard]] std::size_t table_column(std::size_t column) const { return columns_[column]; }

  /// The number that a cell holds as text. With DecimalMark::detect, one that could be read with
  /// either mark is refused, except that "1.234" has a decimal point where that is `usual`.
  [[nodiscard]] double number_in_text(std::size_t column, std::size_t row, DecimalMark mark,
                                      DecimalMark usual) const;

  /// The mark that a column's texts in this batch show, unless one was `given`.
  [[nodiscard]] DecimalMark judge_decimal_mark(std::size_t column, DecimalMark given) const;

 private:
  const Table& table_;
  std::span<const std::size_t> columns_;
};

struct Scan {
  std::vector<std::size_t> columns;
  /// With one thread, batches come in the file's order.
  int threads = 1;
  std::function<void(const Batch&, std::size_t thread)> visit;
  /// Hears the share of the file that has been read.
  std::function<void(double)> progress{};
};

struct TableOptions {
  /// Plain names that the header may hold, by which it is told from titles above it.
  std::vector<std::string> column_names{};
  DecimalMark decimal_mark = DecimalMark::detect;
  /// Whether a layer's places stay in its own projection, if that has true metres.
  bool keep_projection = false;
  /// Sums a raster's pixels in squares of this side.
  std::size_t coarsen = 1;
};

class Table {
 public:
  Table(Input file, TableOptions options) : file_(std::move(file)), options_(std::move(options)) {}
  virtual ~Table() = default;

  [[nodiscard]] const Input& file() const { return file_; }
  [[nodiscard]] const TableOptions& options() const { return options_; }
  [[nodiscard]] virtual const std::vector<std::string>& header() const = 0;

  /// Reads the table from its start. Rows that are blank in all the columns asked for may be left
  /// out.
  virtual void scan(const Scan& scan) = 0;

  /// Whether the format added the column, as a geometry or a folder's name, and no user did.
  [[nodiscard]] virtual bool is_incidental(std::size_t /*column*/) const { return false; }

  /// Whether the format says that a column holds spans of time. Its numbers are then seconds.
  [[nodiscard]] virtual bool is_duration(std::size_t /*column*/) const { return false; }

  /// The text above the header, if there is any.
  [[nodiscard]] virtual std::string title() const { return {}; }

  /// Null unless the rows have points or polygons. Row number n is at position n - 1.
  [[nodiscard]] virtual const Shapes* shapes() { return nullptr; }

  /// In text and in workbooks the header is a row like any other, and may turn out to be data.
  [[nodiscard]] virtual bool may_lack_header() const { return false; }

  /// For such a table. Its columns are then named by number.
  virtual void read_header_as_data() {}

 private:
  Input file_;
  TableOptions options_;
};

/// The context must outlive the table. It hears of titles and footnotes that are passed over, and
/// of a library's warnings.
std::unique_ptr<Table> open_table(const Context& context, const Source& source,
                                  const TableOptions& options);

inline std::unique_ptr<Table> open_table(const Context& context, const Input& file,
                                         const TableOptions& options) {
  return open_table(context, identify(file), options);
}

}  // namespace cityties::io
