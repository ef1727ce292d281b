#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include "common/philox.hpp"

namespace cityties {

struct Offset {
  double east;
  double north;
};

/// Two independent standard normal numbers, by Box and Muller.
inline Offset normal_offset(std::uint32_t first_word, std::uint32_t second_word) {
  const double radius = std::sqrt(-2 * std::log(to_uniform(first_word)));
  const double angle = 2 * std::numbers::pi * to_uniform(second_word);
  return {.east = radius * std::cos(angle), .north = radius * std::sin(angle)};
}

}  // namespace cityties
