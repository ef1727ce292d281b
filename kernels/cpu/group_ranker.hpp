#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "common/ranking.hpp"
#include "cpu/rows.hpp"

namespace cityties::cpu {

/// Counting works on tiles of this many destinations. It may add zeros up to that far past a row's
/// end, so arrays need that much spare room.
inline constexpr std::uint32_t tile_columns = 32;

/// Ranks a few rows at a time on one thread, either by counting or by sorting.
class GroupRanker {
 public:
  virtual ~GroupRanker() = default;

  /// Ranks the requested origins, which must all be in one city. The ties that they make are added
  /// to `received`, which is indexed [band][zone].
  virtual void rank(RowReader& reader, const RowRequest& request, RowResults results,
                    FixedTies* received) = 0;
};

std::unique_ptr<GroupRanker> make_counter(const RankingJob& job);
std::unique_ptr<GroupRanker> make_sorter(const RankingJob& job);

inline std::unique_ptr<GroupRanker> make_group_ranker(const RankingJob& job) {
  return job.ranking == Ranking::counting ? make_counter(job) : make_sorter(job);
}

/// Returns a request for the first few of `origins` that can be ranked together. Its destinations
/// are their city.
inline RowRequest next_group(const RankingJob& job, Range origins) {
  const auto cities = static_cast<std::uint32_t>(job.city_starts.size() - 1);
  const Range city = city_of(origins.begin, job.city_starts.data(), cities);
  origins.end = std::min({origins.end, origins.begin + group_rows, city.end});
  return {.origins = origins, .destinations = city, .limit = job.limits.back()};
}

/// Takes the people in each of an origin's groups, nearest first, and replaces them with their
/// group_value. `scratch` must have room for one more element than there are groups.
void value_groups(const RankingJob& job, std::uint32_t origin, std::span<std::uint64_t> groups,
                  double* scratch);

}  // namespace cityties::cpu
