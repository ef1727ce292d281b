#pragma once

// A plan turns people and budgets into the integers and limits that the kernels take.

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
  /// The budgets within which each group of destinations gets a value; see GroupValue.
  std::span<const Duration> valued{};
  /// Further budgets, at which only the number of people in reach is wanted.
  std::span<const Duration> reached{};
  /// The first zone of each city, followed by the number of zones. It is empty if there is one
  /// city.
  std::vector<std::uint32_t> city_starts{};
};

struct Plan {
  RankingJob job;
  TimeScale scale;
  /// One tie is this many units of FixedTies. It is a power of two.
  double units_per_tie = 1;
  /// The indices of the limits at which each zone's reach is kept, and not only added to a total.
  std::vector<std::size_t> kept_limits{};

  /// These return the index of a requested budget among the job's limits, and among its bands.
  [[nodiscard]] std::size_t limit_of(Duration budget) const;
  [[nodiscard]] std::size_t band_of(Duration budget) const;

  /// Returns the number of pairs of zones that lie in the same city.
  [[nodiscard]] double pairs() const;
};

Plan make_plan(const TimeScale& scale, const PopulationRoles& roles, PlanRequest request);

/// Returns the largest power of two by which `total` can be multiplied and stay under 2^62.
double fixed_point_scale(double total);

}  // namespace cityties
