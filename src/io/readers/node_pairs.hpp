#pragma once

// What the readers of tables with two ids a row share.

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cityties/network_files.hpp"
#include "io/readers/records.hpp"
#include "io/readers/roles.hpp"

namespace cityties::io {

/// A table whose two columns of ids have been found. Text with two columns whose first row is
/// numbers has no header.
struct PairedTable {
  PairedTable(const Context& context, const Input& file, const EndRoles& roles,
              DecimalMark decimal_mark);

  /// With an origin and a destination.
  PairedTable(const Context& context, const Input& file, const NetworkColumns& names)
      : PairedTable(context, file, roles::origin_and_destination(names.first, names.second),
                    names.decimal_mark) {}

  /// For pairs that count both ways. Questions a column that may say otherwise.
  void check_undirected(const Context& context) const;

  std::unique_ptr<Table> table;
  Columns columns;
  std::vector<std::size_t> ends;
};

/// [column][row]: the node that each cell of these coded columns names. Fills `nodes` if they have
/// no file: numbers by value, and then the rest in order.
std::vector<std::vector<std::uint32_t>> find_nodes(const Context& context, const Records& records,
                                                   std::span<const std::size_t> columns,
                                                   NodeTable& nodes);

}  // namespace cityties::io
