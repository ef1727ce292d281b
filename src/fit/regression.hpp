#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "cityties/fit.hpp"
#include "common/bootstrap.hpp"

namespace cityties {

/// Regresses one y on each of several candidates for x, over the same observations.
class Candidates {
 public:
  /// `x` is indexed [observation][candidate].
  Candidates(std::vector<double> x, std::vector<double> y, bool unit_slope);

  /// Returns the data centred on their means, as the bootstrap takes them.
  [[nodiscard]] const BootstrapJob& centred() const { return data_; }

  /// Returns the R^2 of each candidate when the observations have these weights, or nothing if they
  /// leave too little to fit.
  [[nodiscard]] std::vector<double> profile(std::span<const double> weights) const;

  /// Returns the regression on one candidate. Each held-out observation is predicted by whichever
  /// candidate is best without it.
  [[nodiscard]] Regression regression(std::size_t candidate) const;

 private:
  struct Sums {
    IndicatorSums indicator{};
    std::vector<TieSums> ties;
  };

  void add(std::size_t observation, double weight, Sums& sums) const;
  [[nodiscard]] Sums sum(std::span<const double> weights) const;
  [[nodiscard]] std::vector<double> profile_of(const Sums& sums) const;
  [[nodiscard]] double held_out_error(std::size_t observation, Sums all) const;

  BootstrapJob data_;
  std::vector<double> x_means_;
  double y_mean_ = 0;
};

/// Returns the index of the first value that is within r2_tolerance of the highest.
std::size_t best_of(std::span<const double> profile);

}  // namespace cityties
