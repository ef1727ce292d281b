#pragma once

// A walk simulates the model for one person, the seeker. Everybody has a random attribute. The
// seeker goes through the others in order of travel time, taking equal times in random order, and
// ties to each whose attribute is better than the seeker's own and that of everybody met so far.
//
// Only the nearest sqrt(N) or so are gone through one by one. Anybody farther away can win only by
// beating the best of those, which only about sqrt(N) people do. Those few are taken from the best
// down, and each wins exactly if they are met before all who are better. So a walk finds the very
// ties that going through everybody would, in about 2 sqrt(N) steps.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "cityties/simulate.hpp"
#include "common/ranking.hpp"
#include "statistics/philox.hpp"

namespace cityties {

/// The position that is given to a zone that is out of reach.
inline constexpr std::uint32_t no_position = 0xffff'ffff;

/// Returns a person's random attribute, as a key to sort people by. Its low 24 bits are the
/// person's number, so no two keys are equal.
CITYTIES_SHARED std::uint64_t attribute_key(std::uint64_t seed, std::uint32_t attribute,
                                            std::uint32_t replicate, std::uint32_t person) {
  const RandomWords words = draw(seed, Purpose::attribute, person, replicate, attribute);
  return (std::uint64_t{words.a} << 32 | words.b) << 24 | person;
}

CITYTIES_SHARED std::uint32_t person_of(std::uint64_t attribute_key) {
  return attribute_key & 0xff'ffff;
}

/// Returns a random number that orders people at equal times. The seeker meets the lowest first.
CITYTIES_SHARED std::uint64_t turn_of(std::uint64_t seed, std::uint32_t attribute,
                                      std::uint32_t replicate, std::uint32_t seeker,
                                      std::uint32_t person) {
  const RandomWords words =
      draw(seed + (std::uint64_t{attribute} << 48), Purpose::tie_break, seeker, person, replicate);
  return std::uint64_t{words.a} << 32 | person;
}

/// Returns the position at which a zone's group starts, when everybody, including the seeker, is
/// lined up by time from an origin. It takes the ranks of the zone and of the origin itself, which
/// are NaN out of reach.
CITYTIES_SHARED std::uint32_t group_position(double rank, double own_rank) {
  return rank >= 0 ? static_cast<std::int32_t>(rank) + (rank > own_rank ? 1 : 0) : no_position;
}

struct Neighbour {
  std::uint32_t person;
  /// The position at which this person's group starts.
  std::uint32_t position;
};

/// The order in which the seekers of one zone meet other people.
struct Surroundings {
  /// The position of each zone's group.
  const std::uint32_t* positions;
  /// The people of the nearest groups, in order. Each group is there whole or not at all.
  const Neighbour* near;
  std::uint32_t near_count;
  bool all_are_near;
};

/// One attribute's values in a batch of replicates. A person's standing is their rank by the
/// attribute, and is 0 for the best.
struct Attributes {
  /// Each person's standing, indexed [person][replicate in the batch].
  const std::uint32_t* standings;
  /// The person who has each standing, indexed [standing][replicate in the batch].
  const std::uint32_t* people;
  /// The zone in which each person lives.
  const std::uint32_t* zones;
  Range replicates;
  std::uint32_t attribute;
  std::uint64_t seed;
};

class Walk {
 public:
  /// `column` is the replicate's position in the batch.
  CITYTIES_SHARED Walk(const Attributes& attributes, std::uint32_t column, std::uint32_t seeker)
      : attributes_(attributes), column_(column), seeker_(seeker), best_(standing_of(seeker)) {}

  /// Resumes a walk in which the best person met so far has the given standing.
  CITYTIES_SHARED Walk(const Attributes& attributes, std::uint32_t column, std::uint32_t seeker,
                       std::uint32_t best)
      : attributes_(attributes), column_(column), seeker_(seeker), best_(best) {}

  [[nodiscard]] CITYTIES_SHARED std::uint32_t best() const { return best_; }

  /// Calls tie(person) for each of the seeker's ties.
  template <class OnTie>
  CITYTIES_SHARED void run(const Surroundings& around, const OnTie& tie) {
    for (std::uint32_t i = 0; i < around.near_count; ++i) {
      if (standing_of(around.near[i].person) < best_) {
        i = meet_group(around, i, tie) - 1;
      }
    }
    if (!around.all_are_near) {
      meet_the_rest(around, tie);
    }
  }

  /// Makes the seeker's ties in one near group, starting at its member `first`. Returns where the
  /// group ends.
  template <class OnTie>
  CITYTIES_SHARED std::uint32_t meet_group(const Surroundings& around, std::uint32_t first,
                                           const OnTie& tie) {
    const Neighbour* near = around.near;
    std::uint32_t end = first + 1;
    while (end < around.near_count && near[end].position == near[first].position) {
      ++end;
    }
    // Whoever is met first among those who beat the best is the next tie. Earlier ties in the group
    // were met before all of them, so they need no further check.
    for (std::uint32_t better = 2; better > 1;) {
      better = 0;
      std::uint32_t next = 0;
      std::uint64_t next_turn = 0;
      for (std::uint32_t i = first; i < end; ++i) {
        if (const std::uint32_t person = near[i].person; standing_of(person) < best_) {
          if (++better == 1) {
            next = person;
            continue;
          }
          next_turn = better == 2 ? turn(next) : next_turn;
          const std::uint64_t own_turn = turn(person);
          next = own_turn < next_turn ? person : next;
          next_turn = own_turn < next_turn ? own_turn : next_turn;
        }
      }
      if (better > 0) {
        tie(next);
        best_ = standing_of(next);
      }
    }
    return end;
  }

  /// Makes the seeker's ties beyond the near groups, which must have been walked first.
  template <class OnTie>
  CITYTIES_SHARED void meet_the_rest(const Surroundings& around, const OnTie& tie) const {
    std::uint32_t first_met = 0;
    std::uint32_t first_position = no_position - 1;
    for (std::size_t standing = 0; standing < best_; ++standing) {
      const std::uint32_t person =
          attributes_.people[standing * attributes_.replicates.size() + column_];
      const std::uint32_t position = around.positions[attributes_.zones[person]];
      if (position <= first_position &&
          (position < first_position || turn(person) < turn(first_met))) {
        tie(person);
        first_met = person;
        first_position = position;
      }
    }
  }

  [[nodiscard]] CITYTIES_SHARED std::uint64_t turn(std::uint32_t person) const {
    return turn_of(attributes_.seed, attributes_.attribute, attributes_.replicates.begin + column_,
                   seeker_, person);
  }

 private:
  [[nodiscard]] CITYTIES_SHARED std::uint32_t standing_of(std::size_t person) const {
    return attributes_.standings[person * attributes_.replicates.size() + column_];
  }

  const Attributes& attributes_;
  std::uint32_t column_;
  std::uint32_t seeker_;
  std::uint32_t best_;
};

struct WalkJob {
  /// This job must ask for GroupValue::rank, with whole people and one city.
  const RankingJob* ranking = nullptr;
  /// `first_people` has each zone's first person, followed by the number of people. `zones` has
  /// each person's zone.
  std::vector<std::uint32_t> first_people;
  std::vector<std::uint32_t> zones;
  /// A group is near if it starts before `near_positions` and ends within `near_capacity`.
  std::uint32_t near_positions = 0;
  std::uint32_t near_capacity = 0;
  std::uint32_t attribute = 0;
  std::uint64_t seed = 0;
  bool keep_network = false;

  [[nodiscard]] std::uint32_t people() const { return first_people.back(); }
};

/// Makes the walks of one WalkJob on one device. The job must outlive it.
class Walker {
 public:
  virtual ~Walker() = default;

  /// Returns the most replicates that fit in one batch.
  [[nodiscard]] virtual std::uint32_t batch_replicates() const = 0;

  /// Draws a batch's attributes.
  virtual void start(Range replicates) = 0;
  virtual void walk(Range origins) = 0;

  /// Adds the batch's ties to `result`, which must have room for every replicate and degree.
  virtual void finish(SimulatedAttribute& result) = 0;
};

}  // namespace cityties
