#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "common/ranking.hpp"
#include "cpu/rows.hpp"

namespace cityties::cpu {

/// Counting works on tiles of this many destinations, and may add zeros that far past a row's end.
inline constexpr std::uint32_t tile_columns = 32;

/// One thread's workspace for one way of ranking.
class GroupRanker {
 public:
  virtual ~GroupRanker() = default;

  /// Ranks the requested origins, all of one city, and adds their pull to pull[band][zone].
  virtual void rank(RowReader& reader, const RowRequest& request, RowResults results,
                    FixedTies* received) = 0;
};

std::unique_ptr<GroupRanker> make_counter(const RankingJob& job);
std::unique_ptr<GroupRanker> make_sorter(const RankingJob& job);

inline std::unique_ptr<GroupRanker> make_group_ranker(const RankingJob& job) {
  return job.ranking == Ranking::counting ? make_counter(job) : make_sorter(job);
}

/// The first few of `origins` that can be ranked together, and their city as the destinations.
inline RowRequest next_group(const RankingJob& job, Range origins) {
  const auto cities = static_cast<std::uint32_t>(job.city_starts.size() - 1);
  const Range city = city_of(origins.begin, job.city_starts.data(), cities);
  origins.end = std::min({origins.end, origins.begin + group_rows, city.end});
  return {.origins = origins, .destinations = city, .limit = job.limits.back()};
}

/// Replaces the heads of each of an origin's groups, nearest first, with its group_value.
/// `scratch` has room for one more element than there are groups.
void value_groups(const RankingJob& job, std::uint32_t origin, std::span<std::uint64_t> groups,
                  double* scratch);

}  // namespace cityties::cpu
