#pragma once

// Fits a mixture of Poisson distributions to a histogram of journey lengths, by
// expectation-maximisation. `Real` is a double, or on the CPU a vector of doubles. Only +, -, * and
// / are used, so that every lane and device gets the same bits.

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "core/host_device.hpp"

namespace cityties {

inline constexpr std::uint32_t most_components = 5;
inline constexpr std::uint32_t most_mixture_iterations = 5000;
inline constexpr double settled_gain = 1e-12;

/// The weights and means of a mixture's components. The means rise from one component to the next,
/// and an iteration keeps that order.
template <class Real, std::uint32_t Components = most_components>
struct Poissons {
  Real weight[Components];
  Real mean[Components];
};

/// Asks for a fit of every station's histogram from every starting mixture. The resulting fits are
/// indexed [station][start].
struct MixtureJob {
  std::uint32_t components;
  /// The number of journey lengths in each station's histogram. Lengths count from 1, and are at
  /// most 500.
  std::uint32_t lengths;
  /// The share of a station's journeys that have each length, indexed [station][length - 1].
  std::vector<double> shares{};
  /// The length of each station's longest journey.
  std::vector<std::uint32_t> longest{};
  std::vector<Poissons<double>> starts{};

  [[nodiscard]] std::size_t fits() const { return longest.size() * starts.size(); }
};

/// Replaces x, which lies between 0 and 500, by exp(x) to within 1e-12. It sums the series for x /
/// 4096 and squares the result 12 times.
template <class Real>
CITYTIES_SHARED void exponentiate(Real& x) {
  const Real u = x * (1.0 / 4096);
  const Real u2 = u * u;
  const Real u4 = u2 * u2;
  const Real low = (1.0 / 2 + u * (1.0 / 6)) + u2 * (1.0 / 24 + u * (1.0 / 120));
  const Real high = (1.0 / 720 + u * (1.0 / 5040)) + u2 * (1.0 / 40320 + u * (1.0 / 362880));
  x = 1.0 + (u + u2 * (low + u4 * (high + u4 * (1.0 / 3628800))));
  for (int squaring = 0; squaring < 12; ++squaring) {
    x = x * x;
  }
}

/// Makes one iteration of expectation-maximisation. Each component's chance of a length is taken
/// relative to the last component's, so that they cannot all underflow, and follows from that of
/// the length before by one multiplication.
///
/// `gain` is the sum of (change of weight)^2 / weight + weight (change of mean)^2 / mean. Near a
/// peak the log-likelihood of a journey gains between half of that and all of it.
template <class Real, std::uint32_t Components>
CITYTIES_SHARED void improve(Poissons<Real, Components>& fit, const Real* shares,
                             std::uint32_t longest, Real& gain) {
  constexpr std::uint32_t last = Components - 1;
  constexpr double least_weight = 1e-60;
  Real odds[last];
  Real factor[last];
  for (std::uint32_t j = 0; j < last; ++j) {
    odds[j] = fit.mean[last] - fit.mean[j];
    exponentiate(odds[j]);
    odds[j] = odds[j] * (fit.weight[j] / fit.weight[last]);
    factor[j] = fit.mean[j] / fit.mean[last];
  }
  Real mass[Components] = {};
  Real moment[Components] = {};
  Real length = {};
  for (std::uint32_t bin = 0; bin < longest; ++bin) {
    length = length + 1.0;
    Real total = Real{} + 1.0;
    for (std::uint32_t j = 0; j < last; ++j) {
      odds[j] = odds[j] * factor[j];
      total = total + odds[j];
    }
    const Real of_last = shares[bin] / total;
    for (std::uint32_t j = 0; j < last; ++j) {
      const Real part = of_last * odds[j];
      mass[j] = mass[j] + part;
      moment[j] = moment[j] + part * length;
    }
    mass[last] = mass[last] + of_last;
    moment[last] = moment[last] + of_last * length;
  }
  gain = Real{};
  for (std::uint32_t j = 0; j < Components; ++j) {
    const Real weight = mass[j] + least_weight;
    const Real mean = (moment[j] + least_weight * fit.mean[j]) / weight;
    const Real reweighted = weight - fit.weight[j];
    const Real moved = mean - fit.mean[j];
    gain = gain + reweighted * reweighted / fit.weight[j] + weight * moved * moved / mean;
    fit.weight[j] = weight;
    fit.mean[j] = mean;
  }
}

/// Calls `action` with the number of components, which must be 2 or more, as a compile-time
/// constant.
template <class Action>
auto with_components(std::uint32_t components, const Action& action) {
  if (components == 2) {
    return action(std::integral_constant<std::uint32_t, 2>());
  }
  if (components == 3) {
    return action(std::integral_constant<std::uint32_t, 3>());
  }
  if (components == 4) {
    return action(std::integral_constant<std::uint32_t, 4>());
  }
  return action(std::integral_constant<std::uint32_t, most_components>());
}

}  // namespace cityties
