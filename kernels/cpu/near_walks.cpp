#include "cpu/near_walks.hpp"

#include <algorithm>
#include <cstddef>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/near_walks.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// This must follow foreach_target.h, because it too is compiled for each instruction set.
#include <hwy/contrib/algo/find-inl.h>

HWY_BEFORE_NAMESPACE();
namespace cityties::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Short = std::uint16_t;

/// Ties the seeker to one person, in the replicates where they beat the best so far.
HWY_INLINE void meet_one(const ShortTables& tables, std::size_t person, std::size_t columns) {
  const Short* standings = tables.standings + person * columns;
  Short* in_degrees = tables.in_degrees + person * columns;
  Short* best = tables.best;
  Short* out_degrees = tables.out_degrees;
#pragma omp simd
  for (std::size_t column = 0; column < columns; ++column) {
    const Short standing = standings[column];
    const Short so_far = best[column];
    const Short is_tie = standing < so_far ? 1 : 0;
    in_degrees[column] += is_tie;
    out_degrees[column] += is_tie;
    best[column] = standing < so_far ? standing : so_far;
  }
}

/// The order within a group matters only in the few replicates where two members beat the best so
/// far. Those are settled one by one, after which nobody in the group beats their best.
void settle_rivals(const Attributes& attributes, const Surroundings& around, std::uint32_t seeker,
                   Range group, const ShortTables& tables) {
  const std::size_t columns = attributes.replicates.size();
  const Short* best = tables.best;
  Short* rivals = tables.scratch;
  std::fill_n(rivals, columns, 0);
  for (std::uint32_t i = group.begin; i < group.end; ++i) {
    const Short* standings = tables.standings + around.near[i].person * columns;
#pragma omp simd
    for (std::size_t column = 0; column < columns; ++column) {
      rivals[column] += standings[column] < best[column] ? 1 : 0;
    }
  }
  const auto is_contested = [](auto tag, auto count)
                                HWY_ATTR { return hn::Gt(count, hn::Set(tag, 1)); };
  const auto next_contested = [&](std::size_t first) HWY_ATTR {
    return first +
           hn::FindIf(hn::ScalableTag<Short>(), rivals + first, columns - first, is_contested);
  };
  for (std::size_t column = next_contested(0); column < columns;
       column = next_contested(column + 1)) {
    Walk walk(attributes, column, seeker, best[column]);
    walk.meet_group(around, group.begin, [&](std::size_t person) {
      ++tables.in_degrees[person * columns + column];
      ++tables.out_degrees[column];
    });
    tables.best[column] = static_cast<Short>(walk.best());
  }
}

void walk_near(const Attributes& attributes, const Surroundings& around, std::uint32_t seeker,
               const ShortTables& tables) {
  const std::size_t columns = attributes.replicates.size();
  std::copy_n(tables.standings + seeker * columns, columns, tables.best);
  std::fill_n(tables.out_degrees, columns, 0);
  for (Range group; group.end < around.near_count;) {
    group = {group.end, group.end + 1};
    while (group.end < around.near_count && around.near[group.end].position == group.begin) {
      ++group.end;
    }
    if (group.size() > 1) {
      settle_rivals(attributes, around, seeker, group, tables);
    }
    for (std::uint32_t i = group.begin; i < group.end; ++i) {
      meet_one(tables, around.near[i].person, columns);
    }
  }
}

}  // namespace
}  // namespace cityties::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cityties::cpu {

HWY_EXPORT(walk_near);

void walk_near(const Attributes& attributes, const Surroundings& around, std::uint32_t seeker,
               const ShortTables& tables) {
  HWY_DYNAMIC_DISPATCH(walk_near)(attributes, around, seeker, tables);
}

}  // namespace cityties::cpu
#endif
