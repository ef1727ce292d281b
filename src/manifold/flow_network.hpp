#pragma once

#include <cstddef>
#include <span>

#include "cityties/manifold.hpp"

namespace cityties {

/// Refuses a flow that is negative, not finite, or between nodes that do not exist.
void check_flows(std::size_t nodes, std::span<const Flow> flows);

}  // namespace cityties
