#pragma once

#include <cstddef>
#include <memory>

#include "common/pair_changes.hpp"
#include "cpu/rows.hpp"

namespace cityties::cpu {

std::unique_ptr<PairComparer> make_comparer(const PairJob& job, ReaderFactory base,
                                            ReaderFactory scenario, int threads);

/// Returns the most memory that each thread of the comparer allocates, not counting its readers.
std::size_t comparer_bytes_per_thread(const PairJob& job);

}  // namespace cityties::cpu
