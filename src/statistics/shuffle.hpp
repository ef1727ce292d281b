#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "core/vectors.hpp"
#include "statistics/philox.hpp"

namespace cityties {

/// Turns a random word into an index from 0 up to but not including `count`.
inline std::uint32_t to_index(std::uint32_t word, std::size_t count) {
  return static_cast<std::uint32_t>(std::uint64_t{word} * count >> 32);
}

/// Draws `count` different indices below `among`, in random order.
inline std::vector<std::uint32_t> draw_distinct(std::uint64_t seed, Purpose purpose,
                                                std::uint32_t replicate, std::size_t count,
                                                std::size_t among) {
  std::vector<std::uint32_t> indices = indices_below(among);
  for (std::uint32_t i = 0; i < count; ++i) {
    std::swap(indices[i], indices[i + to_index(draw(seed, purpose, replicate, i).a, among - i)]);
  }
  indices.resize(count);
  return indices;
}

}  // namespace cityties
