#pragma once

#include <memory>

#include "io/table.hpp"

namespace cityties::io {

std::unique_ptr<Table> open_parquet(const Input& file);

}  // namespace cityties::io
