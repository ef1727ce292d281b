#pragma once

// Classifies how each pair of zones changes between a base and a scenario.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "cityties/compare.hpp"
#include "common/ranking.hpp"
#include "common/speed_model.hpp"

namespace cityties {

/// This value, one past the last PairChange, means that the pair did not change.
inline constexpr std::uint32_t unchanged = pair_change_kinds;
inline constexpr std::uint32_t change_slots = pair_change_kinds * length_bins;

struct PairSide {
  double time;
  /// The probability of a tie at the longest budget.
  double probability;
};

/// One budget, expressed in the base's unit of time and in the scenario's.
struct PairLimits {
  double base;
  double scenario;
};

CITYTIES_SHARED std::uint32_t change_of(PairSide base, PairSide scenario, PairLimits limits) {
  constexpr double margin = 1 + 1e-10;  // cases with different populations round differently
  const bool was_in_reach = base.time <= limits.base;
  const bool is_in_reach = scenario.time <= limits.scenario;
  const bool rose = scenario.probability > base.probability * margin;
  const bool fell = base.probability > scenario.probability * margin;
  const auto code = [](PairChange change) { return static_cast<std::uint32_t>(change); };
  const std::uint32_t if_both =
      rose ? code(PairChange::more_likely) : (fell ? code(PairChange::less_likely) : unchanged);
  const std::uint32_t if_was = is_in_reach ? if_both : code(PairChange::out_of_reach);
  const std::uint32_t if_not = is_in_reach ? code(PairChange::newly_in_reach) : unchanged;
  return was_in_reach ? if_was : if_not;
}

/// Returns whether the trip takes longer in the scenario. `ratio` converts the base's unit to the
/// scenario's, and a pair with no way has the time infinity.
CITYTIES_SHARED bool is_slower(double base_time, double scenario_time, double ratio) {
  return scenario_time > base_time * ratio * (1 + 1e-7);  // a float32 copy of a time is no slower
}

template <class Time>
CITYTIES_SHARED double time_or_infinity(Time time) {
  return time < no_way<Time> ? static_cast<double>(time) : no_way<double>;
}

struct Lengths {
  float curvature = 0;
  /// This is 0 if the zones have no places, which puts every pair in the first bin.
  float bins_per_step = 0;

  [[nodiscard]] CITYTIES_SHARED std::uint32_t bin_of(Point from, Point to) const {
    const float bin = steps_between<false>(from, to, curvature) * bins_per_step;
    return static_cast<std::int32_t>(bin < length_bins - 1 ? bin : length_bins - 1);
  }
};

/// Returns the pairs of people between an origin's seekers and a destination's people. The latter
/// are taken as a share of the whole population, so that the result fits in FixedTies.
CITYTIES_SHARED FixedTies person_pairs(double seekers, FixedPeople fixed_people,
                                       double share_per_unit) {
  return round_to_fixed(seekers * (to_people(fixed_people, 1) * share_per_unit));
}

/// Describes a comparison of all pairs. Both ranking jobs must ask for GroupValue::probability,
/// with the same zones and cities.
struct PairJob {
  const RankingJob* base = nullptr;
  const RankingJob* scenario = nullptr;
  std::vector<PairLimits> budgets;
  double time_ratio = 1;
  /// The reciprocal of the scenario's whole population in FixedPeople.
  double share_per_unit = 0;
  Lengths lengths;
  /// The zones' positions, as one array for each axis.
  std::array<std::vector<std::int32_t>, 3> points;

  /// The sums hold three things in turn: the counts of zone pairs, indexed
  /// [budget][change][length]; the counts of person pairs, indexed alike; and one count of slower
  /// pairs. A slot is one such index.
  [[nodiscard]] std::size_t slots() const { return budgets.size() * change_slots; }
  [[nodiscard]] std::size_t words() const { return 2 * slots() + 1; }
};

/// Compares the pairs of one PairJob on one device. The job must outlive it.
class PairComparer {
 public:
  virtual ~PairComparer() = default;

  /// Adds these origins' pairs to the sums.
  virtual void compare(Range origins, std::span<std::uint64_t> sums) = 0;
};

}  // namespace cityties
