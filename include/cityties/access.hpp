#pragma once

// Common measures of accessibility, which are often reported beside the ties.

#include <cstddef>
#include <span>
#include <vector>

#include "cityties/context.hpp"
#include "cityties/ties.hpp"
#include "cityties/travel.hpp"

namespace cityties {

/// Counts the opportunities, such as jobs, that each zone can reach within each of the options'
/// budgets. The result is indexed [budget][zone].
std::vector<std::vector<double>> count_accessible(const Context& context, const TravelTimes& times,
                                                  std::span<const double> opportunities,
                                                  const TieOptions& options);

/// Returns the minutes from one zone to every zone, with infinity where there is no way.
std::vector<double> minutes_from(const TravelTimes& times, std::size_t zone);

/// Returns the minutes from each zone to itself.
std::vector<double> own_minutes(const TravelTimes& times);

}  // namespace cityties
