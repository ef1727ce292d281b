#pragma once

// Converts places to the integer coordinates that the kernels take.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "cityties/places.hpp"

namespace cityties {

/// Positions are whole steps in three dimensions, so that differences are exact wherever on Earth
/// a city is, and whole metres stay whole.
inline constexpr int steps_per_metre = 128;

/// Coordinates in steps, indexed [axis][place].
using Points = std::array<std::vector<std::int32_t>, 3>;

Points points_of(const Places& places);

/// Returns 1 / diameter^2 of the Earth in steps, or 0 for places on a plane. Kernels use it to turn
/// a chord into an arc.
float curvature_of(const Places& places);

/// Returns the diagonal of the smallest box around the points.
double span_km(const Points& points);

/// Orders places as the leaves of a k-d tree, so that each aligned run of 4, 8, 16 or more of them
/// lies close together.
void order_by_place(std::span<std::uint32_t> places, const std::vector<std::int32_t>& x,
                    const std::vector<std::int32_t>& y, const std::vector<std::int32_t>& z);

}  // namespace cityties
