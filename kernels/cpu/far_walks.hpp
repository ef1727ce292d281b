#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "common/walk.hpp"

namespace cityties::cpu {

/// Seekers who have met their near people. In one replicate they all go on through the same people,
/// from the best down, so a vector of them does that together.
struct SeekerBatch {
  static constexpr std::size_t most = 16;

  std::size_t size = 0;
  std::array<std::uint32_t, most> seekers{};
  /// [zone][member]: the low 16 bits, all ones for nowhere.
  std::vector<std::uint16_t> positions;
  /// [member][replicate]
  std::vector<std::uint16_t> best;
  std::vector<std::uint16_t> out_degrees;
};

/// Both are [replicate][standing], so that a walk stays within a few lines of memory.
struct Ladders {
  std::size_t standings;
  const std::uint16_t* people;
  std::uint16_t* in_degrees;
};

/// Does Walk::meet_the_rest for the whole party in every replicate.
void walk_far(const Attributes& attributes, const Ladders& ladders, SeekerBatch& seeker_batch);

}  // namespace cityties::cpu
