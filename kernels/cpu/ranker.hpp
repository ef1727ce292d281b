#pragma once

#include <cstddef>
#include <memory>

#include "common/ranking.hpp"
#include "cpu/rows.hpp"

namespace cityties::cpu {

std::unique_ptr<Ranker> make_ranker(const RankingJob& job, ReaderFactory make_reader, int threads);

/// Returns the most memory that each thread of the ranker allocates, not counting its reader.
std::size_t ranker_bytes_per_thread(const RankingJob& job);

}  // namespace cityties::cpu
