#include "io/output/npy_writer.hpp"

#include <fmt/format.h>

#include "io/formats/npy.hpp"

namespace cityties::io {

MatrixSink start_npy_matrix(OutputFile& file, std::size_t zones) {
  constexpr std::size_t total_bytes = 128;
  constexpr std::size_t length = total_bytes - npy_magic.size() - 4;
  const std::string dictionary =
      fmt::format("{{'descr': '<f8', 'fortran_order': False, 'shape': ({}, {}), }}", zones, zones);
  file.write(
      fmt::format("{}\1{:c}{:c}{:c}{:<{}}\n", npy_magic, 0, length, 0, dictionary, length - 1));
  return [&file](std::size_t /*first_row*/, std::span<const double> values) {
    file.write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  };
}

}  // namespace cityties::io
