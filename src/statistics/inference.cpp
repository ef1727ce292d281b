#include "statistics/inference.hpp"

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <cmath>

#include "core/vectors.hpp"
#include "statistics/averages.hpp"

namespace cityties {
namespace {

Interval around(double estimate, double error, std::size_t points) {
  if (points < 3) {
    return {NAN, NAN};
  }
  const double reach = error * quantile(boost::math::students_t(points - 2.0), 0.975);
  return {estimate - reach, estimate + reach};
}

/// Returns the sum of squares about the mean, or 0 if that is only rounding error.
double spread_of(std::span<const double> centred, double mean) {
  const double squares = dot(centred, centred);
  return squares > 1e-24 * mean * mean * static_cast<double>(centred.size()) ? squares : 0;
}

}  // namespace

double t_tail(double value, double freedom) {
  if (std::isnan(value) || freedom < 1) {
    return NAN;
  }
  return cdf(complement(boost::math::students_t(freedom), value));
}

Interval middle_interval(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) {
    return {NAN, NAN};
  }
  std::ranges::sort(values);
  return {quantile_of_sorted(values, 0.025), quantile_of_sorted(values, 0.975)};
}

Interval LineFit::intercept_interval() const {
  return around(intercept, intercept_error, points);
}

Interval LineFit::slope_interval() const {
  return around(slope, slope_error, points);
}

LineFit regress(std::span<const double> x, std::span<const double> y) {
  std::vector<double> dx(x.begin(), x.end());
  std::vector<double> dy(y.begin(), y.end());
  const double x_mean = centre(dx);
  const double y_mean = centre(dy);
  const double xx = spread_of(dx, x_mean);
  const double yy = spread_of(dy, y_mean);
  const auto count = static_cast<double>(x.size());

  LineFit line{.points = x.size(), .slope = xx > 0 ? dot(dx, dy) / xx : NAN};
  line.intercept = y_mean - line.slope * x_mean;
  line.r = yy > 0 ? std::clamp(line.slope * std::sqrt(xx / yy), -1.0, 1.0) : NAN;
  add_scaled(-line.slope, dx, dy);
  const double variance = count > 2 ? dot(dy, dy) / (count - 2) : NAN;
  line.slope_error = std::sqrt(variance / xx);
  line.intercept_error = std::sqrt(variance * (1 / count + x_mean * x_mean / xx));
  line.p = yy > 0 ? 2 * t_tail(std::abs(line.slope) / line.slope_error, count - 2) : NAN;
  return line;
}

}  // namespace cityties
