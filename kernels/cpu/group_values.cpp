// Computes the ties per person of each group in a row, a vector of groups at a time.

#include <algorithm>
#include <array>
#include <cstddef>

#include "cpu/group_ranker.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/group_values.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cityties::cpu::HWY_NAMESPACE {
namespace {

/// Does what group_value does for received ties or probabilities, arranged so that the far groups'
/// formula is vectorised.
template <GroupValue Value>
void tie_groups(std::uint64_t* HWY_RESTRICT groups, std::size_t count, double people_per_unit,
                double seekers, double* HWY_RESTRICT people) {
  FixedPeople running = 0;
  people[0] = 0;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) {
    running += groups[i];
    people[i + 1] = to_people(running, people_per_unit);
  }

  // The work is split into two short loops over a chunk, which lets the CPU overlap more groups
  // than one long chain of dependent operations would.
  constexpr std::size_t chunk = 64;
  std::array<double, chunk> probabilities;
  for (std::size_t left = count; left > 0;) {
    const std::size_t size = std::min(chunk, left);
    std::uint64_t any_near = 0;
#pragma omp simd reduction(| : any_near)
    for (std::size_t i = 0; i < size; ++i) {
      probabilities[i] = far_tie_probability(people[i], people[i + 1]);
      const FixedPeople fixed_people = groups[i];
      any_near |= is_far_group(people[i], people[i + 1]) ? 0 : fixed_people;
    }
    for (std::size_t i = 0; any_near != 0 && i < size; ++i) {
      if (groups[i] != 0 && !is_far_group(people[i], people[i + 1])) {
        probabilities[i] = near_tie_probability(people[i], people[i + 1]);
      }
    }
#pragma omp simd
    for (std::size_t i = 0; i < size; ++i) {
      const std::uint64_t value = Value == GroupValue::received
                                      ? round_to_fixed(seekers * probabilities[i])
                                      : same_bits<std::uint64_t>(probabilities[i]);
      groups[i] = groups[i] == 0 ? 0 : value;
    }
    groups += size;
    people += size;
    left -= size;
  }
}

void value_groups(const RankingJob& job, std::uint32_t origin, std::span<std::uint64_t> groups,
                  double* scratch) {
  if (job.value != GroupValue::rank) {
    const auto value_all = job.value == GroupValue::received ? tie_groups<GroupValue::received>
                                                             : tie_groups<GroupValue::probability>;
    value_all(groups.data(), groups.size(), job.people_per_unit, job.seekers[origin], scratch);
    return;
  }
  FixedPeople closer = 0;
  for (std::uint64_t& group : groups) {
    const FixedPeople through = closer + group;
    group = group_value(job.value, closer, through, job.people_per_unit, 0);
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
