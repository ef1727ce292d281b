#pragma once

// A folder of tables, as Spark, Arrow and r5r write them.

#include <filesystem>
#include <memory>
#include <vector>

#include "io/formats/table.hpp"

namespace cityties::io {

/// Every file in the folder and below it, in order, following symbolic links. Left out are only
/// hidden and empty files, writers' markers, and documents such as a README.
std::vector<Input> tables_in(const Context& context, const std::filesystem::path& folder);

/// Adds a column for each subfolder of `folder` on the way to the table that is named as
/// "from_id=5", unless the table has that column itself.
std::unique_ptr<Table> with_partition_columns(std::unique_ptr<Table> table,
                                              const std::filesystem::path& folder);

}  // namespace cityties::io
