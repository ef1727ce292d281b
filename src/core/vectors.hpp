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

/// Adds `factor` times each value to the matching element of `sums`, as BLAS's axpy does.
inline void add_scaled(double factor, std::span<const double> values, std::span<double> sums) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    sums[i] += factor * values[i];
  }
}

/// Returns 0, 1, ..., count - 1.
inline std::vector<std::uint32_t> indices_below(std::size_t count) {
  std::vector<std::uint32_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

/// Returns values[chosen[0]], values[chosen[1]], and so on.
template <class Values>
auto pick(const Values& values, std::span<const std::uint32_t> chosen) {
  std::vector<std::ranges::range_value_t<Values>> picked;
  picked.reserve(chosen.size());
  for (const std::uint32_t index : chosen) {
    picked.push_back(values[index]);
  }
  return picked;
}

/// Applies `take`, which is a function or a pointer to a member, to each item, and returns the
/// results.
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
