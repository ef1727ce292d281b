#pragma once

#include <string>

#include "cityties/fit.hpp"
#include "fit/regression.hpp"

namespace cityties {

/// Why the cities do not pin the budget down; empty if they do. The fit must have its intervals.
std::string why_not_identified(const Candidates& candidates, bool unit_slope, const BudgetFit& fit);

}  // namespace cityties
