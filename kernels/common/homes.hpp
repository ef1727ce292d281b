#pragma once

// Draws the homes of a made-up city. They are the same on every device and with every math library.

#include <cmath>
#include <cstdint>

#include "cityties/surrogate.hpp"
#include "common/tie_probability.hpp"
#include "statistics/philox.hpp"

namespace cityties {

struct Offset {
  double east;
  double north;
};

/// Draws two independent standard normal numbers. Marsaglia's polar method needs no sine, whose
/// last bit could differ between devices.
CITYTIES_SHARED Offset draw_normal(std::uint64_t seed, Purpose purpose, std::uint32_t first,
                                   std::uint32_t second) {
  for (std::uint32_t attempt = 1;; ++attempt) {
    const RandomWords words = draw(seed, purpose, first, second, attempt);
    const double east = 2 * to_uniform(words.a) - 1;
    const double north = 2 * to_uniform(words.b) - 1;
    if (const double square = east * east + north * north; square < 1) {
      const double minus_log = log_ratio_slope(square, 1) * (1 - square);
      const double stretch = std::sqrt(2 * minus_log / square);
      return {.east = east * stretch, .north = north * stretch};
    }
  }
}

/// Draws one person's home, in metres from the city's centre. The weights of the layout's parts
/// must add up to 1.
CITYTIES_SHARED Offset draw_home(const Settlement* layout, std::uint32_t parts, std::uint64_t seed,
                                 std::uint32_t person) {
  const RandomWords words = draw(seed, Purpose::home, person);
  const Settlement* part = layout;
  for (double left = to_uniform(words.a); part + 1 < layout + parts && left > part->weight;
       ++part) {
    left -= part->weight;
  }
  const Offset offset = part->spread == Spread::gaussian
                            ? draw_normal(seed, Purpose::home, person, 0)
                            : Offset{to_uniform(words.b) - 0.5, to_uniform(words.c) - 0.5};
  return {.east = 1000 * (part->east_km + part->size_km * offset.east),
          .north = 1000 * (part->north_km + part->size_km * offset.north)};
}

}  // namespace cityties
