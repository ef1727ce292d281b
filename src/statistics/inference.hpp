#pragma once

#include <vector>

#include "cityties/statistics.hpp"

namespace cityties {

/// Returns the chance that Student's t is above the value, or NaN if there is no degree of freedom.
double t_tail(double value, double freedom);

/// Returns the 2.5% and 97.5% quantiles of the values that are not NaN.
Interval middle_interval(std::vector<double> values);

}  // namespace cityties
