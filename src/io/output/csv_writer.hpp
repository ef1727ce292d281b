#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "cityties/context.hpp"
#include "cityties/data_table.hpp"
#include "cityties/matrix.hpp"
#include "io/output/output_folder.hpp"

namespace cityties::io {

/// With every digit that it takes to read the same number back. False, adding nothing, unless
/// finite.
bool append_number(double number, std::string& text);

/// Writes what add_item appends for each index below `count`, in order, formatting on all threads.
/// An item is about `cells` numbers.
void write_items(const Context& context, OutputFile& file, std::size_t count, std::size_t cells,
                 const std::function<void(std::size_t, std::string&)>& add_item);

/// Text that a spreadsheet would run as a formula gets a leading apostrophe.
void write_csv(const Context& context, OutputFile& file, const DataTable& table);

/// Starts a square table with ids, and returns what writes its rows. The arguments must outlive it.
MatrixSink start_csv_matrix(const Context& context, OutputFile& file,
                            std::span<const std::string> ids);

}  // namespace cityties::io
