#pragma once

// A CSV grid: origins down, destinations across, with or without labels.

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "cityties/context.hpp"
#include "io/csv_table.hpp"
#include "io/id_index.hpp"

namespace cityties::io {

struct SquareReading {
  /// For the message on a table that is not square: the columns that a long one would have.
  std::string long_columns;
  /// A blank cell is NaN.
  std::function<void(std::uint32_t origin, std::span<const std::uint32_t> destinations,
                     std::span<double> values)>
      take_row;
};

/// Returns how rows and columns were matched to ids, for the note on what was read.
std::string read_square_table(const Context& context, CsvTable& table, const IdIndex& index,
                              const SquareReading& reading);

/// For a table that comes with no list of ids: its labels, or else numbers from 0.
std::vector<std::string> ids_of_square_table(const CsvTable& table);

}  // namespace cityties::io
