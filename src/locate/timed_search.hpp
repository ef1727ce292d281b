#pragma once

#include <cstdint>
#include <span>

#include "cityties/locate.hpp"
#include "locate/exact_cover.hpp"

namespace cityties {

/// Runs the solver until it finishes or the time is up, and returns the last result that it
/// reported. Nothing of the search is left running afterwards, even if reporting progress throws.
ExactCover search_within(const Context& context, Duration limit, const CoverSolver& solver,
                         const Visitors& visitors, std::span<const std::uint32_t> start);

}  // namespace cityties
