#pragma once

// A table on disk, whatever its format, read in batches of rows.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cityties/files.hpp"
#include "io/id_index.hpp"

namespace cityties::io {

class Table;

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

  /// NaN where a cell is blank. Anything else that is not a number is refused.
  virtual void numbers(std::size_t column, std::vector<double>& values) const = 0;

  /// The position of each cell's id. One that is not in the index is refused.
  void positions(std::size_t column, const IdIndex& index, std::vector<std::uint32_t>& found) const;

  /// "zones.csv, row 7, column 'population'"
  [[nodiscard]] std::string place(std::size_t column, std::size_t row) const;

 protected:
  [[nodiscard]] std::size_t table_column(std::size_t column) const { return columns_[column]; }

 private:
  /// As positions, but gives IdIndex::unknown instead of refusing.
  virtual void find_ids(std::size_t column, const IdIndex& index,
                        std::span<std::uint32_t> found) const = 0;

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

class Table {
 public:
  explicit Table(Input file) : file_(std::move(file)) {}
  virtual ~Table() = default;

  [[nodiscard]] const Input& file() const { return file_; }
  [[nodiscard]] virtual const std::vector<std::string>& header() const = 0;

  /// Null unless the table has polygons.
  [[nodiscard]] virtual const Outline* outline(std::size_t /*row_number*/) const { return nullptr; }

  /// Reads the table, once. Rows that are blank in all the columns asked for may be left out.
  virtual void scan(const Scan& scan) = 0;

 private:
  Input file_;
};

struct TableHints {
  /// Names that the header may hold, by which it is told from titles above it.
  std::vector<std::string> column_names;
  DecimalMark decimal_mark = DecimalMark::detect;
  /// For a GIS file: whether its places stay in its own projection, and how a raster is summed.
  bool keep_projection = false;
  std::size_t coarsen = 1;
};

enum class FileKind : std::uint8_t {
  text,
  gzip,
  parquet,
  json,
  hdf5,
  /// A GeoPackage, Shapefile, workbook or GeoTIFF.
  gis,
  /// A .npy file, or an array in memory.
  array,
  memory_table,
};

/// By the file's first bytes. Refuses a file that is missing, or of a kind that is not read.
FileKind kind_of(const Input& file);

std::unique_ptr<Table> open_table(const Input& file, const TableHints& hints);

}  // namespace cityties::io
