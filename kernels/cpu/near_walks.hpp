#pragma once

#include <cstdint>

#include "common/walk.hpp"

namespace cityties::cpu {

/// With at most this many people, standings and degrees fit in 16 bits.
inline constexpr std::uint32_t most_short_people = 65'535;

/// Points to 16-bit tables that have an entry for each replicate of a batch.
struct ShortTables {
  /// Tables of all the people are indexed [person][replicate].
  const std::uint16_t* standings;
  std::uint16_t* in_degrees;
  /// These describe one seeker in each replicate: the best standing so far, the ties made, and
  /// scratch space.
  std::uint16_t* best;
  std::uint16_t* out_degrees;
  std::uint16_t* scratch;
};

/// Does the near part of a seeker's Walk in every replicate at once, a vector of them at a time.
void walk_near(const Attributes& attributes, const Surroundings& around, std::uint32_t seeker,
               const ShortTables& tables);

}  // namespace cityties::cpu
