#pragma once

// Confidence intervals for a fitted budget.

#include "cityties/fit.hpp"
#include "fit/regression.hpp"

namespace cityties {

/// A 95% interval leaves out this share on each side, and reaches `normal_quantile` standard errors
/// from its centre.
inline constexpr double tail_share = 0.025;
inline constexpr double normal_quantile = 1.959963984540054;

/// Fills in the fit's device, resamples and bootstrap interval.
void add_bootstrap(const Context& context, const Candidates& candidates, const FitOptions& options,
                   BudgetFit& fit);

/// Whether the best fit leaves no residuals, and so has no likelihood.
bool is_exact(const BudgetFit& fit);

/// Returns how far the log-likelihood at a budget is below that of the best fit, which must not be
/// exact.
double likelihood_fall(bool unit_slope, const BudgetFit& fit, std::size_t budget);

/// Fills in the Fisher interval of appendix S3.2, cut to the budgets tried.
void add_fisher_interval(bool unit_slope, BudgetFit& fit);

}  // namespace cityties
