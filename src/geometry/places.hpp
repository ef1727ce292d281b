#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "cityties/places.hpp"

namespace cityties {

/// Refuses coordinates that are not finite, or that cannot be degrees if they are said to be.
void check_places(const Places& places);

/// Metres in space: from the Earth's centre, or on the plane z = 0.
using Position = std::array<double, 3>;
Position position_of(const Places& places, std::size_t index);

/// Along the ground.
double metres_between(const Position& from, const Position& to, Coordinates coordinates);

struct Nearest {
  std::uint32_t index;
  double metres;
};

/// For each place in turn, its `wanted` nearest candidates; among equals, the first. There must be
/// that many.
std::vector<Nearest> find_nearest(const Places& places, const Places& candidates,
                                  std::size_t wanted = 1);

}  // namespace cityties
