#pragma once

// Turns people and budgets into the integers and limits that the kernels take.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "cityties/duration.hpp"
#include "common/ranking.hpp"
#include "ties/population_roles.hpp"
#include "travel/time_scale.hpp"

namespace cityties {

struct PlanRequest {
  GroupValue value = GroupValue::received;
  Ranking ranking = Ranking::automatic;
  /// Budgets within which groups get values.
  std::span<const Duration> valued{};
  /// Further budgets, at which only the reach is wanted.
  std::span<const Duration> reached{};
  /// Empty for one city.
  std::vector<std::uint32_t> city_starts{};
};

struct Plan {
  RankingJob job;
  TimeScale scale;
  /// A power of two: a FixedTies of this much is one tie.
  double units_per_tie = 1;
  /// The limits, by index, at which each zone's reach is kept.
  std::vector<std::size_t> kept_limits{};

  /// Where a requested budget stands among the job's limits, and among its bands.
  [[nodiscard]] std::size_t limit_of(Duration budget) const;
  [[nodiscard]] std::size_t band_of(Duration budget) const;

  /// The pairs within cities.
  [[nodiscard]] double pairs() const;
};

Plan make_plan(const TimeScale& scale, const PopulationRoles& roles, PlanRequest request);

/// The largest power of two that `total` can be multiplied by and stay under 2^62.
double fixed_point_scale(double total);

}  // namespace cityties
