#pragma once

#include <memory>

#include "io/formats/table.hpp"

namespace cityties::io {

/// One sheet of an .xlsx file.
std::unique_ptr<Table> open_workbook(const Context& context, const Source& source,
                                     const TableOptions& options);

}  // namespace cityties::io
