#pragma once

#include <vector>

#include "cityties/statistics.hpp"

namespace cityties {

/// The chance that Student's t is above the value; NaN without a degree of freedom.
double t_tail(double value, double freedom);

/// The 2.5% and 97.5% quantiles of the values that are not NaN.
Interval middle_interval(std::vector<double> values);

}  // namespace cityties
