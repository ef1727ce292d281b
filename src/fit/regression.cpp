#include "fit/regression.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace cityties {

std::size_t best_of(std::span<const double> profile) {
  const double enough = std::ranges::max(profile) - r2_tolerance;
  return std::ranges::find_if(profile, [&](double r2) { return r2 >= enough; }) - profile.begin();
}

Candidates::Candidates(std::vector<double> x, std::vector<double> y, bool unit_slope)
    : data_{.cities = static_cast<std::uint32_t>(y.size()),
            .budgets = static_cast<std::uint32_t>(x.size() / y.size()),
            .x = std::move(x),
            .y = std::move(y),
            .unit_slope = unit_slope},
      x_means_(data_.budgets),
      y_mean_(std::reduce(data_.y.begin(), data_.y.end()) / data_.cities) {
  for (std::size_t i = 0; i < data_.x.size(); ++i) {
    x_means_[i % data_.budgets] += data_.x[i] / data_.cities;
  }
  for (std::size_t i = 0; i < data_.x.size(); ++i) {
    data_.x[i] -= x_means_[i % data_.budgets];
  }
  for (double& value : data_.y) {
    value -= y_mean_;
  }
}

void Candidates::add(std::size_t observation, double weight, Sums& sums) const {
  const double y = data_.y[observation];
  const auto [count, sum_y, sum_yy] = sums.indicator;
  sums.indicator = {count + weight, sum_y + weight * y, sum_yy + weight * y * y};
  for (std::size_t candidate = 0; candidate < data_.budgets; ++candidate) {
    const double x = data_.x[observation * data_.budgets + candidate];
    TieSums& ties = sums.ties[candidate];
    ties = {ties.x + weight * x, ties.xx + weight * x * x, ties.xy + weight * x * y};
  }
}

Candidates::Sums Candidates::sum(std::span<const double> weights) const {
  Sums sums{.ties = std::vector<TieSums>(data_.budgets)};
  for (std::size_t observation = 0; observation < data_.cities; ++observation) {
    if (weights[observation] != 0) {
      add(observation, weights[observation], sums);
    }
  }
  return sums;
}

std::vector<double> Candidates::profile_of(const Sums& sums) const {
  std::vector<double> r2(sums.ties.size());
  if (sums.indicator.spread() > least_spread) {
    std::ranges::transform(sums.ties, r2.begin(), [&](const TieSums& ties) {
      return fit_line(ties, sums.indicator, data_.unit_slope).r2;
    });
  }
  return r2;
}

std::vector<double> Candidates::profile(std::span<const double> weights) const {
  const Sums sums = sum(weights);
  const auto distinct = static_cast<std::uint32_t>(weights.size() - std::ranges::count(weights, 0));
  return is_degenerate(distinct, sums.indicator) ? std::vector<double>() : profile_of(sums);
}

double Candidates::held_out_error(std::size_t observation, Sums all) const {
  add(observation, -1, all);
  const std::size_t best = best_of(profile_of(all));
  const IndicatorSums rest = all.indicator;
  const double slope = fit_line(all.ties[best], rest, data_.unit_slope).slope;
  const double x = data_.x[observation * data_.budgets + best];
  return data_.y[observation] - rest.y / rest.count - slope * (x - all.ties[best].x / rest.count);
}

Regression Candidates::regression(std::size_t candidate) const {
  const Sums all = sum(std::vector<double>(data_.cities, 1));
  const Line line = fit_line(all.ties[candidate], all.indicator, data_.unit_slope);
  const double spread = all.indicator.spread();
  const double variance = std::max(0.0, 1 - line.r2) * spread / (data_.cities - 2);
  Regression regression{
      .slope = line.slope,
      .slope_error = data_.unit_slope ? 0 : std::sqrt(variance / all.ties[candidate].xx),
      .intercept = y_mean_ - line.slope * x_means_[candidate],
      .r2 = line.r2};
  double squares = 0;
  for (std::size_t observation = 0; observation < data_.cities; ++observation) {
    squares += std::pow(held_out_error(observation, all), 2);
    regression.x.push_back(data_.x[observation * data_.budgets + candidate] + x_means_[candidate]);
  }
  regression.held_out_r2 = 1 - squares / spread;
  regression.held_out_rmse = std::sqrt(squares / data_.cities);
  return regression;
}

}  // namespace cityties
