#pragma once

#include <string>

#include "cityties/fit.hpp"
#include "fit/regression.hpp"

namespace cityties {

/// Returns the reason why the cities do not pin the budget down, or an empty string if they do. The
/// fit must already have its intervals.
std::string why_not_identified(const Candidates& candidates, bool unit_slope, const BudgetFit& fit);

}  // namespace cityties
