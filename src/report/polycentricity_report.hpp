#pragma once

#include <string>
#include <vector>

#include "cityties/analysis/polycentricity.hpp"
#include "report/page.hpp"

namespace cityties::report {

using analysis::component_name;
using analysis::PolycentricityStudy;

/// Each with its header first.
std::vector<Row> regression_rows(const Polycentricity& result);
std::vector<Row> likelihood_rows(const Polycentricity& result);

Page polycentricity_report(const PolycentricityStudy& study);

}  // namespace cityties::report
