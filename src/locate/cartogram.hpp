#pragma once

#include <span>
#include <vector>

#include "cityties/context.hpp"
#include "cityties/places.hpp"

namespace cityties {

using Cell = std::vector<PlanePoint>;

/// Stretches anticlockwise cells that tile the unit square towards areas in proportion to their
/// masses. Returns the share of the area that is still in the wrong cell.
double equalise_density(const Context& context, std::span<Cell> cells,
                        std::span<const double> masses);

}  // namespace cityties
