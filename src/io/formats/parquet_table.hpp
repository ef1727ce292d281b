#pragma once

#include <memory>

#include "io/formats/table.hpp"

namespace cityties::io {

std::unique_ptr<Table> open_parquet(const Context& context, const Input& file,
                                    const TableOptions& options);

}  // namespace cityties::io
