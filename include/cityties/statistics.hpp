#pragma once

#include <cstddef>
#include <span>

namespace cityties {

/// The middle 95% of something.
struct Interval {
  double low = 0;
  double high = 0;

  [[nodiscard]] bool overlaps(Interval other) const {
    return low <= other.high && other.low <= high;
  }
};

/// y = intercept + slope x, by least squares. What the points do not settle is NaN.
struct LineFit {
  std::size_t points = 0;
  double intercept = 0;
  double slope = 0;
  /// One standard error, with points - 2 degrees of freedom.
  double intercept_error = 0;
  double slope_error = 0;
  /// Pearson's correlation, and its two-sided p.
  double r = 0;
  double p = 0;

  /// By Student's t.
  [[nodiscard]] Interval intercept_interval() const;
  [[nodiscard]] Interval slope_interval() const;
};

LineFit regress(std::span<const double> x, std::span<const double> y);

}  // namespace cityties
