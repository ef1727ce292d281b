#pragma once

// Finds the travel-time budget whose ties best explain an urban indicator, such as GDP, across
// cities. In the formulas, U is the indicator and X is what explains it.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cityties/context.hpp"
#include "cityties/duration.hpp"
#include "cityties/statistics.hpp"

namespace cityties {

inline constexpr std::size_t min_fitted_cities = 5;
inline constexpr std::size_t max_fitted_cities = 20'000;
inline constexpr std::size_t max_resamples = 1'000'000'000;

struct FitCity {
  std::string name;
  double population = 0;
  /// The city's total ties at each budget of the fit.
  std::vector<double> ties{};
  double indicator = 0;
  /// Both the indicator and the ties are divided by this, which may be an area, for example.
  double per = 1;
  /// The number of people H who have some condition. If it is given, the ties are multiplied by 2 H
  /// (N - H) / (N (N - 1)), the share of pairs in which just one person has it.
  std::optional<double> prevalence{};
};

struct FitOptions {
  /// Fixes the slope at 1, so that the indicator is proportional to the ties, as in equation 13.
  bool unit_slope = false;
  std::size_t resamples = 1000;
  std::uint64_t seed = 1;
  bool keep_resamples = false;
};

/// The least-squares line ln U = intercept + slope ln X.
struct Regression {
  double slope = 0;
  double slope_error = 0;
  double intercept = 0;
  double r2 = 0;
  /// The R^2 when each city is predicted from a fit to all the others, which also chooses its own
  /// budget.
  double held_out_r2 = 0;
  double held_out_rmse = 0;
  /// The value of ln X for each fitted city.
  std::vector<double> x{};
};

struct Baseline {
  /// Names what takes the place of ties: "population", "n_log_n" or "prevalence". Each is divided
  /// by FitCity::per.
  std::string name;
  Regression regression;
};

struct DroppedCity {
  std::string name;
  std::string reason;
};

struct Resample {
  /// The index of the chosen budget in BudgetFit::budgets. There is none if the resample drew fewer
  /// than 3 different cities, or cities that are all alike.
  std::optional<std::uint32_t> budget;
  double slope = 0;
  double r2 = 0;
};

struct BudgetFit {
  Device device = Device::cpu;
  std::vector<std::string> cities{};
  std::vector<DroppedCity> dropped{};
  /// The value of ln U for each fitted city.
  std::vector<double> y{};

  /// The budgets at which every city has ties, and R^2 at each.
  std::vector<Duration> budgets{};
  std::vector<double> profile{};
  /// The index of the budget with the highest likelihood. Among equals it is the shortest.
  std::size_t best = 0;
  Regression regression{};
  std::vector<Baseline> baselines{};

  /// The number of resamples that chose each budget.
  std::vector<std::uint64_t> chosen{};
  std::uint64_t degenerate_resamples = 0;
  /// The 95% interval of the budget from the resamples, in minutes.
  std::optional<Interval> bootstrap_interval{};
  /// The 95% interval from the curvature of the likelihood, clipped to the budgets tried. There is
  /// none if the smoothed likelihood has no peak among them.
  std::optional<Interval> fisher_interval{};
  /// Says why the data do not single out a budget. It is empty if they do.
  std::string why_not_identified{};

  /// The R^2 at each budget, for those of the first hundred resamples that could be fitted.
  std::vector<std::vector<double>> resampled_profiles{};
  std::vector<Resample> resamples{};
};

/// Fits the indicator at each of the budgets, which must rise. A city that cannot be used is
/// dropped, and the reason is kept. The fit is refused if too few remain.
BudgetFit fit_budget(const Context& context, const std::vector<Duration>& budgets,
                     const std::vector<FitCity>& cities, const FitOptions& options);

}  // namespace cityties
