#pragma once

// Defines what it means to rank a row, for both devices and both methods.
//
// A row holds the times from one origin to every zone. Ranking puts the destinations in order of
// time, by counting or by sorting, and finds how many people are closer than each. Destinations at
// the same time form a group and share one value, such as the probability of a tie. People and ties
// are summed as integers, so no result depends on the order of the sums.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "cityties/ties.hpp"
#include "common/rows.hpp"
#include "common/tie_probability.hpp"
#include "core/host_device.hpp"

namespace cityties {

/// A number of people in fixed point. Multiply it by RankingJob::people_per_unit to get people.
using FixedPeople = std::uint64_t;

/// The ties that one resident of a zone receives, in fixed point. Divide it by Plan::units_per_tie
/// to get ties.
using FixedTies = std::uint64_t;

/// Says what to compute for each group of destinations that are equally far from an origin: the
/// ties that a member receives, the number of people who are closer, or the probability of a tie.
enum class GroupValue : std::uint8_t { received, rank, probability };

/// Ticks below this can be ranked by counting.
inline constexpr std::uint32_t max_bins = 65'000;

struct RankingJob {
  TimeType type = TimeType::ticks16;
  /// This is counting or sorting, never automatic. A GPU also sorts when a row's bins would not fit
  /// in shared memory.
  Ranking ranking = Ranking::sorting;
  GroupValue value = GroupValue::received;

  /// The people in each zone who can be met.
  std::vector<FixedPeople> fixed_people;
  /// How many of each zone's people a resident does not meet, because nobody meets themselves.
  std::vector<FixedPeople> selves;
  /// The people in each zone who seek ties, multiplied by the units of FixedTies in one tie.
  std::vector<double> seekers;
  double people_per_unit = 1;
  /// The first zone of each city, followed by the number of zones.
  std::vector<std::uint32_t> city_starts;

  /// The budgets at which the people in reach are wanted. They rise, and are in the rows' own unit.
  std::vector<double> limits;
  /// Received ties are summed separately in each band of time between two budgets. These are the
  /// bands' upper ends, each of which is also a limit. Groups past the last get no value.
  std::vector<double> bands;

  [[nodiscard]] std::uint32_t zones() const { return city_starts.back(); }

  /// Returns how many ticks, starting from 0, lie in some band. Only counting uses it.
  [[nodiscard]] std::uint32_t valued_ticks() const {
    return bands.empty() ? 0 : static_cast<std::uint32_t>(bands.back()) + 1;
  }

  /// Returns the bin of each tick, using as few bins as counting can. Each tick in a band has a bin
  /// of its own. Later ticks matter only for the reach, so they share one bin for each limit.
  [[nodiscard]] std::vector<std::uint16_t> coarse_bins() const {
    std::vector<std::uint16_t> bins(valued_ticks());
    std::iota(bins.begin(), bins.end(), 0);
    for (const double limit : limits) {
      const std::size_t end = std::max(bins.size(), static_cast<std::size_t>(limit) + 1);
      bins.resize(end, bins.empty() ? 0 : bins.back() + 1);
    }
    return bins;
  }
};

/// Points to where the results of some consecutive origins are written.
struct RowResults {
  /// The other people in reach, indexed [origin][limit].
  FixedPeople* reach = nullptr;
  /// The value of each pair, indexed [origin][destination]. Only GroupValue::rank and
  /// GroupValue::probability write it.
  double* matrix = nullptr;
};

/// Ranks the rows of one RankingJob on one device. The job must outlive it.
class Ranker {
 public:
  virtual ~Ranker() = default;

  [[nodiscard]] virtual Ranking ranking() const = 0;

  virtual void rank(Range origins, RowResults results) = 0;

  /// Adds the ties received since the last call to `received`, which is indexed [band][zone].
  virtual void drain_received(std::span<FixedTies> received) = 0;
};

/// Returns the zones of the city that `zone` is in.
CITYTIES_SHARED Range city_of(std::uint32_t zone, const std::uint32_t* starts,
                              std::uint32_t cities) {
  const std::uint32_t next =
      partition_point(cities, [&](std::uint32_t city) { return starts[city] <= zone; });
  return {.begin = starts[next - 1], .end = starts[next]};
}

CITYTIES_SHARED double to_people(FixedPeople fixed_people, double people_per_unit) {
  return static_cast<double>(static_cast<std::int64_t>(fixed_people)) * people_per_unit;
}

/// Rounds 0 <= value < 2^63 to the nearest integer, by additions that vectorise without AVX-512.
/// Adding 2^84 leaves the upper half in the mantissa, and adding 1.5 * 2^52 to the rest leaves the
/// lower.
CITYTIES_SHARED FixedTies round_to_fixed(double value) {
  constexpr double upper_shift = 0x1p84;
  constexpr double lower_shift = 0x1.8p52;
  const double upper = value + upper_shift;
  const double lower = (value - (upper - upper_shift)) + lower_shift;
  return (same_bits<FixedTies>(upper) << 32) +
         (same_bits<FixedTies>(lower) - same_bits<FixedTies>(lower_shift));
}

/// Returns the value of the group that raises the running count of people from `closer` to
/// `through`. It is FixedTies for GroupValue::received, and otherwise the bits of a double. An
/// empty group has no ties.
CITYTIES_SHARED std::uint64_t group_value(GroupValue value, FixedPeople closer, FixedPeople through,
                                          double people_per_unit, double seekers) {
  const double closer_people = to_people(closer, people_per_unit);
  if (value == GroupValue::rank) {
    return same_bits<std::uint64_t>(closer_people);
  }
  if (through == closer) {
    return 0;
  }
  const double probability = tie_probability(closer_people, to_people(through, people_per_unit));
  if (value == GroupValue::received) {
    return round_to_fixed(seekers * probability);
  }
  return same_bits<std::uint64_t>(probability);
}

/// Returns the byte that fills the matrix entry of a pair out of reach. It makes NaN for ranks, and
/// 0 otherwise.
inline int blank_byte(GroupValue value) {
  return value == GroupValue::rank ? 0xff : 0;
}

/// Returns the part of the ties from a zone to itself that would be residents tying to themselves,
/// which the caller subtracts.
CITYTIES_SHARED FixedTies received_from_self(FixedTies own, FixedPeople self,
                                             FixedPeople fixed_people) {
  if (self == fixed_people) {
    return own;
  }
  return round_to_fixed(to_people(own, 1) * (to_people(self, 1) / to_people(fixed_people, 1)));
}

}  // namespace cityties
