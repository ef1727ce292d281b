#pragma once

// What the readers of tables with two ids a row share.

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cityties/network_files.hpp"
#include "io/columns.hpp"
#include "io/records.hpp"

namespace cityties::io {

using WantedEnds = std::array<WantedColumn, 2>;

WantedEnds wanted_ends(const NetworkColumns& columns);
WantedColumn wanted_node(const NetworkColumns& columns);

struct PairedTable {
  std::unique_ptr<Table> table;
  std::vector<std::size_t> ends;

  /// "'origin' and 'destination'"
  [[nodiscard]] std::string describe_ends() const;
};

/// A text file of two columns whose first row is numbers has no header.
PairedTable open_pairs(const Input& file, const WantedEnds& ends, DecimalMark decimal_mark);

/// Each id once: numbers by value, and then the rest in order.
std::vector<std::string> in_natural_order(std::span<const std::string> ids);

/// [column][row]: the node that each cell of these coded columns names. Fills `nodes` if they have
/// no file.
std::vector<std::vector<std::uint32_t>> find_nodes(const Records& records,
                                                   std::span<const std::size_t> columns,
                                                   NodeTable& nodes);

}  // namespace cityties::io
