#pragma once

#include <span>
#include <string>

#include "cityties/fit_files.hpp"
#include "report/page.hpp"

namespace cityties::report {

/// The bootstrap interval, or why the budget is not identified; and how far R^2 moves.
std::string fit_verdict(const BudgetFit& fit);

/// The ties and each baseline, under a header row.
std::vector<Row> model_rows(const BudgetFit& fit, const FitFileOptions& columns);

/// A fit for each of the indicator columns.
Page fit_report(std::span<const BudgetFit> fits, const FitFileOptions& columns);

}  // namespace cityties::report
