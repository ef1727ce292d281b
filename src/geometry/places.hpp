#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "cityties/places.hpp"

namespace cityties {

/// Refuses coordinates that are not finite, or that cannot be degrees if they are said to be.
void check_places(const Places& places);

/// A position in space, in metres. Degrees are measured from the Earth's centre, and projected
/// coordinates lie on the plane z = 0.
using Position = std::array<double, 3>;
Position position_of(const Places& places, std::size_t index);

/// Returns the distance along the ground, which for degrees follows a great circle.
double metres_between(const Position& from, const Position& to, Coordinates coordinates);

struct Nearest {
  std::uint32_t index;
  double metres;
};

/// Returns the `wanted` nearest candidates of each place in turn. Among equally near ones, the
/// lowest index comes first. There must be at least `wanted` candidates.
std::vector<Nearest> find_nearest(const Places& places, const Places& candidates,
                                  std::size_t wanted = 1);

}  // namespace cityties
