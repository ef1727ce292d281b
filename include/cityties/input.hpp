#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "cityties/stored_times.hpp"

/// Of Arrow's C stream interface, which pandas, Polars, DuckDB and others speak.
struct ArrowArrayStream;

namespace cityties {

/// As in GeoJSON: an outline is one or more polygons, each an outer ring and then its holes.
using Ring = std::vector<std::array<double, 2>>;
using Polygon = std::vector<Ring>;
using Outline = std::vector<Polygon>;

/// A two-dimensional array, as in a .npy file.
struct Array {
  Numbers values;
  std::size_t rows = 0;
  std::size_t columns = 0;
  bool column_major = false;
  /// Keeps the values alive.
  std::shared_ptr<const void> owner{};
  /// What a value of 1 stands for, if the array is of times and says so itself.
  std::optional<Duration> unit{};
};

struct MemoryTable {
  std::shared_ptr<const void> batches;
};

/// What a reader reads: a file or folder, or a table or array in memory.
class Input {
 public:
  Input() = default;

  /// `layer` picks a GeoPackage's layer, a workbook's sheet, a raster's band or an OMX file's
  /// matrix.
  template <std::convertible_to<std::filesystem::path> Path>
  Input(const Path& file, std::string layer = {}) : path_(file), layer_(std::move(layer)) {}

  /// These take a name for messages, and copy no values. The stream is read to its end and
  /// released; a column of GeoArrow's WKB in it gives the rows their shapes.
  Input(const std::string& name, Array array);
  Input(const std::string& name, ArrowArrayStream& stream);

  [[nodiscard]] bool empty() const { return path_.empty(); }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::string string() const { return path_.string(); }
  [[nodiscard]] const std::string& layer() const { return layer_; }

  /// "St. Louis" of data/St. Louis.csv.gz
  [[nodiscard]] std::string title() const {
    return in_memory() ? string()
                       : (path_.extension() == ".gz" ? path_.stem() : path_).stem().string();
  }

  [[nodiscard]] bool in_memory() const { return memory_ != nullptr; }
  [[nodiscard]] const Array* array() const { return std::get_if<Array>(memory_.get()); }
  [[nodiscard]] const MemoryTable* table() const { return std::get_if<MemoryTable>(memory_.get()); }

 private:
  std::filesystem::path path_;
  std::string layer_;
  std::shared_ptr<const std::variant<Array, MemoryTable>> memory_;
};

/// Maps a .npy file into memory, unless the input is an array already.
Array read_array(const Input& input);

}  // namespace cityties
