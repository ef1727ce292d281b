#pragma once

// Places as the kernels take them: whole steps along three axes.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "cityties/places.hpp"

namespace cityties {

/// Positions are whole steps in three dimensions, so that differences are exact wherever on Earth
/// a city is, and whole metres stay whole.
inline constexpr int steps_per_metre = 128;

/// [axis][place]
using Points = std::array<std::vector<std::int32_t>, 3>;

Points points_of(const Places& places);

/// For Pace::curvature.
float curvature_of(const Places& places);

/// The diagonal of the box around the points.
double span_km(const Points& points);

/// Orders places as the leaves of a k-d tree, so that each aligned run of 4, 8, 16... is compact.
void order_by_place(std::span<std::uint32_t> places, const std::vector<std::int32_t>& x,
                    const std::vector<std::int32_t>& y, const std::vector<std::int32_t>& z);

}  // namespace cityties
