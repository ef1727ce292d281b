#pragma once

// Places as the kernels take them: whole steps along three axes.

#include <array>
#include <cstdint>
#include <vector>

#include "cityties/places.hpp"
#include "common/speed_model.hpp"

namespace cityties {

/// [axis][place]
using Points = std::array<std::vector<std::int32_t>, 3>;

Points points_of(const Places& places);

/// For Pace::curvature.
float curvature_of(const Places& places);

/// The diagonal of the box around the points.
double span_km(const Points& points);

/// Near points mostly get near keys.
std::uint64_t morton_key(Point point);

}  // namespace cityties
