#pragma once

// Draws made-up cities, as in section 3.1 of "Great cities look small".

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "cityties/context.hpp"
#include "cityties/places.hpp"

namespace cityties {

enum class Spread : std::uint8_t {
  uniform,   ///< Homes are spread evenly over a square whose side is the size.
  gaussian,  ///< Homes follow a Gaussian whose standard deviation is the size.
};

/// One cluster of homes. A city's layout is a weighted mixture of these.
struct Settlement {
  Spread spread = Spread::gaussian;
  double size_km = 0;
  double weight = 1;
  double east_km = 0;
  double north_km = 0;
};

/// Reads parts joined by "+", each perhaps with a weight and a position in kilometres:
/// "uniform:45km", "gaussian:6km", "uniform:45km+2*gaussian:4km@10,-5". "centres:5:3km" is five
/// Gaussians on a ring, with neighbours four standard deviations apart.
std::vector<Settlement> parse_layout(std::string_view text);

/// Draws a home, in metres, for each person. With the same seed, a larger city starts with the
/// homes of a smaller one.
Places draw_city(const Context& context, std::span<const Settlement> layout, std::size_t people,
                 std::uint64_t seed);

}  // namespace cityties
