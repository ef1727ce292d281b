#pragma once

// A person makes psi(R + W + 2) - psi(R + 2) ties to a group of W equally distant people, when R
// people are strictly closer. Here psi is the digamma function. These functions give that number
// divided by W, in forms that never subtract one psi from another and so lose no precision.

#include <cmath>
#include <cstdint>

#include "core/host_device.hpp"

namespace cityties {

/// Sums the first `Terms` terms of atanh(z) / z = 1 + z^2/3 + z^4/5 + ...
template <int Terms, int Term = 0>
CITYTIES_SHARED double atanh_series(double z_squared) {
  constexpr double coefficient = 1.0 / (2 * Term + 1);
  if constexpr (Term + 1 == Terms) {
    return coefficient;
  } else {
    return std::fma(atanh_series<Terms, Term + 1>(z_squared), z_squared, coefficient);
  }
}

/// Returns ln(y / x) / (y - x) for y >= x > 0. It avoids the math libraries' logarithms, which
/// differ between devices.
CITYTIES_SHARED double log_ratio_slope(double x, double y) {
  constexpr double sqrt_2 = 1.4142135623730951;
  constexpr double ln_2 = 0.6931471805599453;
  constexpr int mantissa_bits = 52;
  constexpr std::uint64_t exponent_bias = 1023;
  // Doubling x k times brings it within a factor sqrt(2) of y, where the series converges fast:
  // ln(y / x) = k ln 2 + 2 atanh((y - 2^k x) / (y + 2^k x)).
  const std::uint64_t exponent = same_bits<std::uint64_t>(y / x * sqrt_2) >> mantissa_bits;
  const double near = x * same_bits<double>(exponent << mantissa_bits);
  const double z = (y - near) / (y + near);
  const double series = 2 * atanh_series<11>(z * z);
  if (exponent == exponent_bias) {
    return series / (x + y);
  }
  return std::fma(static_cast<double>(exponent - exponent_bias), ln_2, z * series) / (y - x);
}

/// Returns the tie probability by a formula that is accurate for any group. `closer` is R and
/// `through` is R + W.
CITYTIES_SHARED double near_tie_probability(double closer, double through) {
  double x = closer + 2;
  double y = through + 2;
  double sum = 0;
  while (x < 16) {  // psi(x) = psi(x + 1) - 1/x
    sum += 1 / (x * y);
    x += 1;
    y += 1;
  }
  // psi(x) ~ ln x - a/2 - a^2/12 + a^4/120 - a^6/252 + a^8/240 with a = 1/x, and likewise b = 1/y.
  // Each difference of powers is divided by y - x = (a - b) / ab before it is evaluated.
  const double a = 1 / x;
  const double b = 1 / y;
  const double a2 = a * a;
  const double b2 = b * b;
  const double fourth = a2 + b2;
  const double sixth = a2 * a2 + b2 * fourth;
  const double eighth = fourth * (a2 * a2 + b2 * b2);
  const double even = 1.0 / 12 - fourth * (1.0 / 120) + sixth * (1.0 / 252) - eighth * (1.0 / 240);
  return sum + log_ratio_slope(x, y) + a * b * (0.5 + (a + b) * even);
}

/// Whether a group is small and distant enough for far_tie_probability, as nearly all are.
CITYTIES_SHARED bool is_far_group(double closer, double through) {
  return std::fma(through, 8.0, 256.0) <= closer * 9;  // R >= 256 + 8 W
}

/// Returns the tie probability of a far group to within 1e-11, with one division and no branch. It
/// expands psi(x + 1/2) ~ ln x + 1/(24 x^2) about the group's middle m = R + W/2 + 3/2, in powers
/// of z = W / 2m.
CITYTIES_SHARED double far_tie_probability(double closer, double through) {
  const double inverse = 2 / (closer + through + 3);
  const double z = (through - closer) * 0.5 * inverse;
  const double z2 = z * z;
  const double curvature = std::fma(std::fma(z2, -1.0 / 4, -1.0 / 6), z2, -1.0 / 12);
  return inverse * std::fma(inverse * inverse, curvature, atanh_series<5>(z2));
}

/// The chance that a person ties to one given member of the group.
CITYTIES_SHARED double tie_probability(double closer, double through) {
  return is_far_group(closer, through) ? far_tie_probability(closer, through)
                                       : near_tie_probability(closer, through);
}

}  // namespace cityties
