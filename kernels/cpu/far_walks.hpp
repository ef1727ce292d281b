#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "common/walk.hpp"

namespace cityties::cpu {

/// A batch of seekers who have met their near people. Within one replicate they all go on through
/// the same people, from the best down, so a vector of seekers can do that together.
struct SeekerBatch {
  static constexpr std::size_t most = 16;

  std::size_t size = 0;
  std::array<std::uint32_t, most> seekers{};
  /// The low 16 bits of each zone's position, indexed [zone][member]. All ones means out of reach.
  std::vector<std::uint16_t> positions;
  /// The best standing that each seeker has met, indexed [member][replicate].
  std::vector<std::uint16_t> best;
  std::vector<std::uint16_t> out_degrees;
};

/// Tables that are ordered by standing. Both are indexed [replicate][standing], so that a walk
/// stays within a few cache lines.
struct StandingTables {
  std::size_t standings;
  const std::uint16_t* people;
  std::uint16_t* in_degrees;
};

/// Does Walk::meet_the_rest for every seeker of the batch in every replicate.
void walk_far(const Attributes& attributes, const StandingTables& by_standing,
              SeekerBatch& seeker_batch);

}  // namespace cityties::cpu
