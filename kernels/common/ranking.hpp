#pragma once

// What ranking a row means, for both devices and both methods. People and ties are summed as
// integers, so no result depends on the order of the sums.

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

/// People in fixed point: a multiple of RankingJob::people_per_unit.
using FixedPeople = std::uint64_t;

/// The ties that one resident of a zone receives, in fixed point.
using FixedTies = std::uint64_t;

/// What is worked out for each group of destinations at the same time from an origin.
enum class GroupValue : std::uint8_t { received, rank, probability };

/// Ticks below this can be ranked by counting.
inline constexpr std::uint32_t max_bins = 65'000;

struct RankingJob {
  TimeType type = TimeType::ticks16;
  /// Counting or sorting. A GPU also sorts when a row's bins would not fit in shared memory.
  Ranking ranking = Ranking::sorting;
  GroupValue value = GroupValue::received;

  /// Per zone: the people there to be met.
  std::vector<FixedPeople> fixed_people;
  /// Per zone: how many of them a resident does not meet, being that person.
  std::vector<FixedPeople> selves;
  /// Per zone: the people who seek ties, times the scale of FixedTies.
  std::vector<double> seekers;
  double people_per_unit = 1;
  /// The first zone of each city, then the number of zones.
  std::vector<std::uint32_t> city_starts;

  /// Rising times, as they stand in a TimeBlock, at which the people in reach are wanted.
  std::vector<double> limits;
  /// Some of the limits: the upper ends of the bands of time that pull is summed in. Groups past
  /// the last get no value.
  std::vector<double> bands;

  [[nodiscard]] std::uint32_t zones() const { return city_starts.back(); }

  /// For counting: the ticks below this are in some band.
  [[nodiscard]] std::uint32_t valued_ticks() const {
    return bands.empty() ? 0 : static_cast<std::uint32_t>(bands.back()) + 1;
  }

  /// For counting, [tick]: the fewest bins that will do. Each tick in a band has its own, and later
  /// ticks, of which only the reach is wanted, have one per limit.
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

/// Where the results of some consecutive origins go.
struct RowResults {
  /// [origin][limit]: the others in reach.
  FixedPeople* reach = nullptr;
  /// [origin][destination]: for GroupValue::rank and GroupValue::probability.
  double* matrix = nullptr;
};

/// One device at work on one RankingJob, which must outlive it.
class Ranker {
 public:
  virtual ~Ranker() = default;

  [[nodiscard]] virtual Ranking ranking() const = 0;

  virtual void rank(Range origins, RowResults results) = 0;

  /// Adds the pull gathered since the last call to pull[band][zone].
  virtual void drain_received(std::span<FixedTies> received) = 0;
};

/// The zones of the city that `zone` is in.
CITYTIES_SHARED Range city_of(std::uint32_t zone, const std::uint32_t* starts,
                              std::uint32_t cities) {
  const std::uint32_t next =
      partition_point(cities, [&](std::uint32_t city) { return starts[city] <= zone; });
  return {.begin = starts[next - 1], .end = starts[next]};
}

CITYTIES_SHARED double to_people(FixedPeople fixed_people, double people_per_unit) {
  return static_cast<double>(static_cast<std::int64_t>(fixed_people)) * people_per_unit;
}

/// The nearest integer to 0 <= value < 2^63, by additions that vectorise without AVX-512: adding
/// 2^84 leaves the upper half in the mantissa, and adding 1.5 * 2^52 to the rest leaves the lower.
CITYTIES_SHARED FixedTies round_to_fixed(double value) {
  constexpr double upper_shift = 0x1p84;
  constexpr double lower_shift = 0x1.8p52;
  const double upper = value + upper_shift;
  const double lower = (value - (upper - upper_shift)) + lower_shift;
  return (same_bits<FixedTies>(upper) << 32) +
         (same_bits<FixedTies>(lower) - same_bits<FixedTies>(lower_shift));
}

/// A FixedTies, or the bits of a double, for the group that takes the running count of people from
/// `closer` to `through`. An empty group has no ties.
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

/// The byte that fills the matrix entry of a pair out of reach: NaN for ranks, otherwise 0.
inline int blank_byte(GroupValue value) {
  return value == GroupValue::rank ? 0xff : 0;
}

/// The part of a zone's pull on itself that would be residents tying to themselves.
CITYTIES_SHARED FixedTies received_from_self(FixedTies own, FixedPeople self,
                                             FixedPeople fixed_people) {
  if (self == fixed_people) {
    return own;
  }
  return round_to_fixed(to_people(own, 1) * (to_people(self, 1) / to_people(fixed_people, 1)));
}

}  // namespace cityties
