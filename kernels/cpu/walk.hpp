#pragma once

#include <cstddef>
#include <memory>

#include "common/walk.hpp"
#include "cpu/rows.hpp"

namespace cityties::cpu {

std::unique_ptr<Walker> make_walker(const WalkJob& job, ReaderFactory make_reader, int threads,
                                    std::size_t memory_bytes);

}  // namespace cityties::cpu
