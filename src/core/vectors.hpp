#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

namespace cityties {

inline double dot(std::span<const double> first, std::span<const double> second) {
  return std::transform_reduce(first.begin(), first.end(), second.begin(), 0.0);
}

inline void add_share(double share, std::span<const double> of, std::span<double> to) {
  for (std::size_t i = 0; i < of.size(); ++i) {
    to[i] += share * of[i];
  }
}

inline double mean_of(std::span<const double> values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

/// Subtracts the mean, and returns it.
inline double centre(std::span<double> values) {
  const double mean = mean_of(values);
  std::ranges::transform(values, values.begin(), [&](double value) { return value - mean; });
  return mean;
}

/// Of values in order, interpolating between neighbours.
inline double quantile_of_sorted(std::span<const double> sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  const std::size_t above = std::min(below + 1, sorted.size() - 1);
  return sorted[below] + (place - static_cast<double>(below)) * (sorted[above] - sorted[below]);
}

inline double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return quantile_of_sorted(values, 0.5);
}

/// 0, 1, ..., count - 1
inline std::vector<std::uint32_t> indices_below(std::size_t count) {
  std::vector<std::uint32_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

/// values[chosen[0]], values[chosen[1]], ...
template <class Values>
auto pick(const Values& values, std::span<const std::uint32_t> chosen) {
  std::vector<std::ranges::range_value_t<Values>> picked;
  picked.reserve(chosen.size());
  for (const std::uint32_t index : chosen) {
    picked.push_back(values[index]);
  }
  return picked;
}

/// What `take`, a function or a member, gives for each item.
template <class Value = double, class Items, class Take>
std::vector<Value> collect(const Items& items, const Take& take) {
  std::vector<Value> values;
  values.reserve(std::size(items));
  for (const auto& item : items) {
    values.push_back(static_cast<Value>(std::invoke(take, item)));
  }
  return values;
}

}  // namespace cityties
