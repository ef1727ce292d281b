#pragma once

// How sure a fitted budget is.

#include "cityties/fit.hpp"
#include "fit/regression.hpp"

namespace cityties {

/// Fills in the fit's device, resamples and bootstrap interval.
void add_bootstrap(const Context& context, const Candidates& candidates, const FitOptions& options,
                   BudgetFit& fit);

/// Fills in the Fisher interval of appendix S3.2.
void add_fisher_interval(bool unit_slope, BudgetFit& fit);

/// Says why not, if the estimate or 2.5% of the resamples are on an edge of the budgets
/// or on a plateau there.
void judge_identification(const Candidates& candidates, BudgetFit& fit);

}  // namespace cityties
