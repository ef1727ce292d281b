#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cityties/input.hpp"

namespace cityties::io {

/// An Open Matrix file: matrices in the HDF5 group /data, and lists of zones in /lookup.
class OmxFile {
 public:
  virtual ~OmxFile() = default;

  struct Matrix {
    std::size_t rows = 0;
    std::size_t columns = 0;
    /// Rows that are compressed together.
    std::size_t chunk_rows = 1;
    bool single_precision = false;
    /// Its attribute NA.
    std::optional<double> no_way{};
  };

  /// `group` is "data" or "lookup".
  [[nodiscard]] virtual std::vector<std::string> names(const std::string& group) const = 0;
  [[nodiscard]] virtual std::vector<std::string> lookup(const std::string& name) const = 0;
  [[nodiscard]] virtual Matrix describe(const std::string& name) const = 0;
  virtual void read_rows(const std::string& name, std::size_t first,
                         std::span<double> values) const = 0;
};

/// The plug-in "hdf5". One file is open at a time, as HDF5 may not be built for threads.
class OmxOpener {
 public:
  virtual ~OmxOpener() = default;
  [[nodiscard]] virtual std::unique_ptr<OmxFile> open(const Input& file) = 0;
};

}  // namespace cityties::io
