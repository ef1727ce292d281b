#pragma once

#include <cstddef>
#include <span>

namespace cityties {

/// The range that holds the middle 95% of a distribution.
struct Interval {
  double low = 0;
  double high = 0;

  [[nodiscard]] bool overlaps(Interval other) const {
    return low <= other.high && other.low <= high;
  }
};

/// The least-squares line y = intercept + slope x. A value that the points do not determine is NaN.
struct LineFit {
  std::size_t points = 0;
  double intercept = 0;
  double slope = 0;
  /// The standard errors, with points - 2 degrees of freedom.
  double intercept_error = 0;
  double slope_error = 0;
  /// Pearson's correlation, and its two-sided p-value.
  double r = 0;
  double p = 0;

  /// These return 95% intervals from Student's t distribution.
  [[nodiscard]] Interval intercept_interval() const;
  [[nodiscard]] Interval slope_interval() const;
};

LineFit regress(std::span<const double> x, std::span<const double> y);

}  // namespace cityties
