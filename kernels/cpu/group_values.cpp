// The ties per person of each group in a row, a vector of groups at a time.

#include <cstddef>

#include "cpu/group_ranker.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/group_values.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cityties::cpu::HWY_NAMESPACE {
namespace {

/// group_value for GroupValue::pull, arranged so that the far groups' formula is vectorised.
void pull_groups(std::uint64_t* HWY_RESTRICT groups, std::size_t count, double people_per_head,
                 double seekers, double* HWY_RESTRICT people) {
  Heads running = 0;
  people[0] = 0;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) {
    running += groups[i];
    people[i + 1] = to_people(running, people_per_head);
  }

  constexpr std::size_t chunk = 64;
  for (std::size_t begin = 0; begin < count; begin += chunk) {
    const std::size_t end = std::min(begin + chunk, count);
    std::uint64_t any_near = 0;
#pragma omp simd reduction(| : any_near)
    for (std::size_t i = begin; i < end; ++i) {
      groups[i] = round_to_pull(seekers * far_tie_probability(people[i], people[i + 1]));
      any_near |= is_far_group(people[i], people[i + 1]) ? 0 : 1;
    }
    for (std::size_t i = begin; any_near != 0 && i < end; ++i) {
      if (!is_far_group(people[i], people[i + 1])) {
        groups[i] = round_to_pull(seekers * near_tie_probability(people[i], people[i + 1]));
      }
    }
  }
}

void value_groups(const RankingJob& job, std::uint32_t origin, std::span<std::uint64_t> groups,
                  double* scratch) {
  if (job.value == GroupValue::pull) {
    pull_groups(groups.data(), groups.size(), job.people_per_head, job.seekers[origin], scratch);
    return;
  }
  Heads closer = 0;
  for (std::uint64_t& group : groups) {
    const Heads through = closer + group;
    group = group_value(job.value, closer, through, job.people_per_head, 0);
    closer = through;
  }
}

}  // namespace
}  // namespace cityties::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cityties::cpu {

HWY_EXPORT(value_groups);

void value_groups(const RankingJob& job, std::uint32_t origin, std::span<std::uint64_t> groups,
                  double* scratch) {
  HWY_DYNAMIC_DISPATCH(value_groups)(job, origin, groups, scratch);
}

}  // namespace cityties::cpu
#endif
