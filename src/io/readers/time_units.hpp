#pragma once

// What a table says about the unit of its times.

#include <optional>
#include <string>

#include "cityties/files.hpp"
#include "io/readers/columns.hpp"
#include "io/readers/pair_files.hpp"

namespace cityties::io {

/// The unit that a column of times has by its type, by its name, or by a column of units, which is
/// then taken. The user's unit is unused if it differs, and always beside a type.
std::optional<Duration> find_stated_unit(Columns& columns, std::size_t time,
                                         const PairColumnOptions& options, UnusedOptions& unused);

/// Questions a title such as "Travel times in seconds" above times that are read in another unit.
void check_unit_in_title(const Context& context, const Table& table, Duration unit,
                         const PairColumnOptions& options);

}  // namespace cityties::io
