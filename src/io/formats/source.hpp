#pragma once

// What a file is, as its content shows, and how to get at its bytes.

#include <cstdint>
#include <memory>
#include <string>

#include "cityties/input.hpp"

namespace cityties::io {

enum class Format : std::uint8_t {
  text,
  parquet,
  json,
  hdf5,
  /// A GeoPackage or a Shapefile.
  gis_layer,
  raster,
  workbook,
  /// A .npy file, or an array in memory.
  array,
  memory_table,
};

enum class Packing : std::uint8_t { none, gzip, zip };

struct Source {
  Input input;
  Format format = Format::text;
  Packing packing = Packing::none;
  /// Of a zip archive: the file in it that holds the data.
  std::string member{};
  /// The sheet, layer, band or matrix that was named after the path.
  std::string part{};
};

/// Refuses a file that is missing or is of a format that we do not read, and a part that is named
/// in a format that has none.
Source identify(const Input& input);

/// A source's bytes, unpacked.
class ByteReader {
 public:
  virtual ~ByteReader() = default;

  /// Gives fewer than `size` bytes only at the end.
  virtual std::size_t read(char* bytes, std::size_t size) = 0;
  [[nodiscard]] virtual double share_read() const = 0;

  [[nodiscard]] std::string read_all() {
    std::string all;
    std::string piece(1 << 16, '\0');
    while (const std::size_t size = read(piece.data(), piece.size())) {
      all.append(piece, 0, size);
    }
    return all;
  }
};

std::unique_ptr<ByteReader> open_bytes(const Source& source);

}  // namespace cityties::io
