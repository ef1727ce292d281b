#pragma once

// A grid of text or a sheet: origins down, destinations across, with or without labels.

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "cityties/context.hpp"
#include "io/formats/table.hpp"

namespace cityties::io {

struct SquareReading {
  /// For the message on a table that is not square: the columns that a long one would have.
  std::string long_columns;
  /// Whether ids that are not in the index are refused, or are given as IdIndex::unknown.
  Strangers strangers = Strangers::refuse;
  /// A blank cell is NaN.
  std::function<void(std::uint32_t origin, std::span<const std::uint32_t> destinations,
                     std::span<double> values)>
      take_row;
};

enum class Matched : bool { by_position, by_id };

Matched read_square_table(const Context& context, Table& table, const IdIndex& index,
                          const SquareReading& reading);

/// Questions a corner cell such as "to_id" or "destination\origin".
void check_rows_are_origins(const Context& context, const Input& file, const std::string& corner);

/// For a table that comes with no list of ids: its labels, or else numbers from 0.
std::vector<std::string> ids_of_square_table(Table& table);

}  // namespace cityties::io
