#pragma once

#include "report/page.hpp"
#include "report/study.hpp"

namespace cityties::report {

Page ties_report(const Study& study);
Page comparison_report(const Study& study);

}  // namespace cityties::report
