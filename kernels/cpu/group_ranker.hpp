#pragma once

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
                    Pull* pull) = 0;
};

std::unique_ptr<GroupRanker> make_counter(const RankingJob& job);
std::unique_ptr<GroupRanker> make_sorter(const RankingJob& job);

/// Replaces the heads of each of an origin's groups, nearest first, with its group_value.
/// `scratch` has room for one more element than there are groups.
void value_groups(const RankingJob& job, std::uint32_t origin, std::span<std::uint64_t> groups,
                  double* scratch);

}  // namespace cityties::cpu
