#pragma once

#include <memory>

#include "io/table.hpp"

namespace cityties::io {

std::unique_ptr<Table> open_memory_table(const Input& input);

}  // namespace cityties::io
