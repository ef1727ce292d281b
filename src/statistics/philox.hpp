#pragma once

// The random generator Philox4x32-10, from "Parallel random numbers: as easy as 1, 2, 3". A draw is
// a function of the seed and a counter, so it is the same on any device and in any order.

#include <cstdint>

#include "core/host_device.hpp"

namespace cityties {

struct RandomWords {
  std::uint32_t a;
  std::uint32_t b;
  std::uint32_t c;
  std::uint32_t d;
};

CITYTIES_SHARED RandomWords philox(std::uint64_t seed, RandomWords counter) {
  auto key_low = static_cast<std::uint32_t>(seed);
  auto key_high = static_cast<std::uint32_t>(seed >> 32);
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xd251'1f53} * counter.a;
    const std::uint64_t second = std::uint64_t{0xcd9e'8d57} * counter.c;
    counter = {.a = static_cast<std::uint32_t>(second >> 32) ^ counter.b ^ key_low,
               .b = static_cast<std::uint32_t>(second),
               .c = static_cast<std::uint32_t>(first >> 32) ^ counter.d ^ key_high,
               .d = static_cast<std::uint32_t>(first)};
    key_low += 0x9e37'79b9;
    key_high += 0xbb67'ae85;
  }
  return counter;
}

/// What a draw is for. It is the counter's last word, so that no two uses share a draw.
enum class Purpose : std::uint8_t {
  resident,
  demo,
  home,
  attribute,
  tie_break,
  resample,
  scaling,
  layout,
  sites,
  blocks,
  graph,
  shuffle
};

CITYTIES_SHARED RandomWords draw(std::uint64_t seed, Purpose purpose, std::uint32_t first,
                                 std::uint32_t second = 0, std::uint32_t third = 0) {
  return philox(seed, {first, second, third, static_cast<std::uint32_t>(purpose)});
}

/// Turns a random word into a number strictly between 0 and 1.
CITYTIES_SHARED double to_uniform(std::uint32_t word) {
  return (word + 0.5) * 0x1p-32;
}

}  // namespace cityties
