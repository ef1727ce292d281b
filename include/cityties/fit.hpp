#pragma once

// Which travel-time budget best explains an urban indicator across cities.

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
  /// At each budget of the fit.
  std::vector<double> ties{};
  double indicator = 0;
  /// Divides the indicator and the ties: an area, say.
  double per = 1;
  /// People with a condition H; ties are then multiplied by 2 H (N - H) / (N (N - 1)).
  std::optional<double> prevalence{};
};

struct FitOptions {
  /// Equation 13: the indicator is proportional to the ties.
  bool unit_slope = false;
  std::size_t resamples = 1000;
  std::uint64_t seed = 1;
  bool keep_resamples = false;
};

/// ln U = intercept + slope ln X, by least squares.
struct Regression {
  double slope = 0;
  double slope_error = 0;
  double intercept = 0;
  double r2 = 0;
  /// Of each city predicted from a fit to all the others, the choice of budget included.
  double held_out_r2 = 0;
  double held_out_rmse = 0;
  /// ln X of each fitted city.
  std::vector<double> x{};
};

struct Baseline {
  /// "population", "n_log_n" or "prevalence", each divided by FitCity::per.
  std::string name;
  Regression regression;
};

struct DroppedCity {
  std::string name;
  std::string reason;
};

struct Resample {
  /// Into BudgetFit::budgets; none if it drew under 3 different cities, or ones that are all alike.
  std::optional<std::uint32_t> budget;
  double slope = 0;
  double r2 = 0;
};

struct BudgetFit {
  Device device = Device::cpu;
  std::vector<std::string> cities{};
  std::vector<DroppedCity> dropped{};
  /// ln U of each fitted city.
  std::vector<double> y{};

  /// The budgets at which every city has ties, and R^2 at each.
  std::vector<Duration> budgets{};
  std::vector<double> profile{};
  /// The one of highest likelihood; the shortest among equals.
  std::size_t best = 0;
  Regression regression{};
  std::vector<Baseline> baselines{};

  /// [budget]: the resamples that chose it.
  std::vector<std::uint64_t> chosen{};
  std::uint64_t degenerate_resamples = 0;
  /// In minutes.
  std::optional<Interval> bootstrap_interval{};
  /// Cut to the budgets tried. None where the smoothed likelihood has no peak inside them.
  std::optional<Interval> fisher_interval{};
  /// Empty if the budget is identified.
  std::string why_not_identified{};

  /// R^2 at each budget for the first hundred sound resamples.
  std::vector<std::vector<double>> resampled_profiles{};
  std::vector<Resample> resamples{};
};

/// `budgets` must rise. Cities that cannot be used are dropped with the reason; too few are
/// refused.
BudgetFit fit_budget(const Context& context, const std::vector<Duration>& budgets,
                     const std::vector<FitCity>& cities, const FitOptions& options);

}  // namespace cityties
