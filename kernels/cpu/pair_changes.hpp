#pragma once

#include <cstddef>
#include <memory>

#include "common/pair_changes.hpp"
#include "cpu/rows.hpp"

namespace cityties::cpu {

std::unique_ptr<PairComparer> make_comparer(const PairJob& job, ReaderFactory base,
                                            ReaderFactory scenario, int threads);

/// The most that each thread of that comparer allocates, its readers aside.
std::size_t comparer_bytes_per_thread(const PairJob& job);

}  // namespace cityties::cpu
