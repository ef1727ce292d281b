#pragma once

#include <filesystem>
#include <memory>

#include "io/table.hpp"

namespace cityties::io {

std::unique_ptr<Table> open_parquet(const std::filesystem::path& file);

}  // namespace cityties::io
