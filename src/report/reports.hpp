#pragma once

#include "cityties/analysis/study.hpp"
#include "report/page.hpp"

namespace cityties::report {

Page ties_report(const analysis::Study& study);
Page comparison_report(const analysis::Study& study);

}  // namespace cityties::report
