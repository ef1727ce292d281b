#pragma once

// The four principles, played out for one seeker: go through the others in order of time, equal
// times in random order, and tie to each who is better than the seeker and everybody so far.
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

/// The place of a zone that is out of reach.
inline constexpr std::uint32_t no_position = 0xffff'ffff;

/// People are sorted by this. Its low 24 bits are the person, so no two are equal.
CITYTIES_SHARED std::uint64_t attribute_key(std::uint64_t seed, std::uint32_t attribute,
                                            std::uint32_t replicate, std::uint32_t person) {
  const RandomWords words = draw(seed, Purpose::attribute, person, replicate, attribute);
  return (std::uint64_t{words.a} << 32 | words.b) << 24 | person;
}

CITYTIES_SHARED std::uint32_t person_of(std::uint64_t attribute_key) {
  return attribute_key & 0xff'ffff;
}

/// Among people at equal times, a seeker meets first those for whom this is lowest.
CITYTIES_SHARED std::uint64_t turn_of(std::uint64_t seed, std::uint32_t attribute,
                                      std::uint32_t replicate, std::uint32_t seeker,
                                      std::uint32_t person) {
  const RandomWords words =
      draw(seed + (std::uint64_t{attribute} << 48), Purpose::tie_break, seeker, person, replicate);
  return std::uint64_t{words.a} << 32 | person;
}

/// Where a zone's group starts in an origin's order of everybody, the seeker included, from the
/// ranks of the zone and of the origin itself. Ranks are NaN out of reach.
CITYTIES_SHARED std::uint32_t group_position(double rank, double own_rank) {
  return rank >= 0 ? static_cast<std::int32_t>(rank) + (rank > own_rank ? 1 : 0) : no_position;
}

struct Neighbour {
  std::uint32_t person;
  /// That of their group.
  std::uint32_t position;
};

/// What all the seekers of one zone have around them.
struct Surroundings {
  /// [zone]
  const std::uint32_t* positions;
  /// The first whole groups, in order.
  const Neighbour* near;
  std::uint32_t near_count;
  bool all_are_near;
};

/// A batch of replicates of one attribute. A standing is 0 for the best person.
struct Attributes {
  /// [person][replicate in the batch]
  const std::uint32_t* standings;
  /// [standing][replicate in the batch]
  const std::uint32_t* people;
  /// [person]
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

  /// Takes a walk up where the best so far has that standing.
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

  /// Meets a near group from its member `first` on. Returns where the group ends.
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

  /// Follows the near groups.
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
  /// For GroupValue::rank, with whole people and one city.
  const RankingJob* ranking = nullptr;
  /// [zone], then the number of people; and each person's zone.
  std::vector<std::uint32_t> first_people;
  std::vector<std::uint32_t> zones;
  /// Groups that start before the first are near, unless they would pass the second.
  std::uint32_t near_positions = 0;
  std::uint32_t near_capacity = 0;
  std::uint32_t attribute = 0;
  std::uint64_t seed = 0;
  bool keep_network = false;

  [[nodiscard]] std::uint32_t people() const { return first_people.back(); }
};

/// One device at work on one WalkJob, which must outlive it.
class Walker {
 public:
  virtual ~Walker() = default;

  /// The most replicates in one batch.
  [[nodiscard]] virtual std::uint32_t batch_replicates() const = 0;

  /// Draws a batch's attributes.
  virtual void start(Range replicates) = 0;
  virtual void walk(Range origins) = 0;

  /// Adds the batch to a result that has room for every replicate and degree.
  virtual void finish(SimulatedAttribute& result) = 0;
};

}  // namespace cityties
