#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

namespace cityties {

inline double mean_of(std::span<const double> values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

/// Subtracts the mean from every value, and returns that mean.
inline double centre(std::span<double> values) {
  const double mean = mean_of(values);
  std::ranges::transform(values, values.begin(), [&](double value) { return value - mean; });
  return mean;
}

/// Returns the value that `share` of the sorted values lie below, interpolating linearly between
/// neighbours. There must be at least one value.
inline double quantile_of_sorted(std::span<const double> sorted, double share) {
  const double position = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  const std::size_t above = std::min(below + 1, sorted.size() - 1);
  return sorted[below] + (position - static_cast<double>(below)) * (sorted[above] - sorted[below]);
}

inline double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return quantile_of_sorted(values, 0.5);
}

}  // namespace cityties
