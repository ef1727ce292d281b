#pragma once

// Measures that clients ask for beside the ties.

#include <cstddef>
#include <span>
#include <vector>

#include "cityties/context.hpp"
#include "cityties/ties.hpp"
#include "cityties/travel.hpp"

namespace cityties {

/// Cumulative accessibility, [budget][zone]: the opportunities, such as jobs, within each of the
/// options' budgets.
std::vector<std::vector<double>> count_accessible(const Context& context, const TravelTimes& times,
                                                  std::span<const double> opportunities,
                                                  const TieOptions& options);

/// To each zone; infinity where there is no way.
std::vector<double> minutes_from(const TravelTimes& times, std::size_t zone);

/// From each zone to itself.
std::vector<double> own_minutes(const TravelTimes& times);

}  // namespace cityties
