#pragma once

// With V and B the Laplacians of w and of w * given / actual distance, a Guttman step is
// Z <- V+ B Z. It is taken as Z <- Z + V+ (B - V) Z: the pull (B - V) Z is one sum over pairs, and
// an inexact V+ cannot move the point that the steps converge to.
//
// Coordinates and pulls are [dimension][point] throughout.

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <variant>
#include <vector>

#include "core/host_device.hpp"

namespace cityties {

/// What a pass over the pairs adds up at each point i, given a value x at each point.
enum class PairSum : std::uint8_t {
  negative_gradient,  ///< w (given / actual - 1) (x_i - x_j), and the stress
  laplacian,          ///< w (x_i - x_j)
  squares,            ///< given^2 x_j, for classical scaling
};

template <class Real>
struct PairTerms {
  Real stress;
  /// Multiplies x_i - x_j.
  Real gradient_factor;
};

/// Coincident points do not pull each other.
template <class Real>
CITYTIES_SHARED PairTerms<Real> pair_terms(Real squared_distance, Real given, Real weight) {
#ifdef __CUDA_ARCH__
  const Real inverse = squared_distance > 0 ? rsqrt(squared_distance) : 0;
#else
  const Real inverse = squared_distance > 0 ? 1 / std::sqrt(squared_distance) : 0;
#endif
  const Real shortfall = given - squared_distance * inverse;
  const Real weighted = weight * shortfall;
  return {.stress = weighted * shortfall, .gradient_factor = weighted * inverse};
}

/// Symmetric matrices. A pair whose distance is not finite has no weight.
template <class Real>
struct DensePairs {
  const Real* distances;
  /// Null if all are 1.
  const Real* weights;
};

/// Each point's pairs, so every pair is there twice.
struct SparsePairs {
  /// [point + 1]: where its pairs begin.
  std::vector<std::size_t> starts;
  std::vector<std::uint32_t> others;
  std::vector<double> distances;
  std::vector<double> weights;
};

/// The weighted pairs must connect all the points.
struct SmacofJob {
  std::uint32_t points;
  std::uint32_t dimensions;
  std::variant<DensePairs<float>, DensePairs<double>, SparsePairs> pairs;
  /// The diagonal of V. Empty if every pair has weight 1, when V+ is a division by `points`.
  std::vector<double> degrees{};

  [[nodiscard]] std::size_t values() const { return std::size_t{points} * dimensions; }

  /// The share of the first residual at which conjugate gradients stop.
  [[nodiscard]] double solve_tolerance() const {
    return std::holds_alternative<DensePairs<float>>(pairs) ? 1e-4 : 1e-7;
  }
};

inline constexpr std::uint32_t most_solve_iterations = 1000;

/// Extrapolation works on this many of the latest steps.
inline constexpr std::uint32_t kept_steps = 9;
using StepShares = std::array<double, kept_steps>;
using StepProducts = std::array<double, std::size_t{kept_steps} * kept_steps>;

/// Kernels are compiled for these numbers of dimensions; others are padded with zeros.
template <class Action>
auto with_width(std::uint32_t dimensions, const Action& action) {
  if (dimensions <= 2) {
    return action(std::integral_constant<std::uint32_t, 2>());
  }
  if (dimensions <= 3) {
    return action(std::integral_constant<std::uint32_t, 3>());
  }
  if (dimensions <= 5) {
    return action(std::integral_constant<std::uint32_t, 5>());
  }
  if (dimensions <= 8) {
    return action(std::integral_constant<std::uint32_t, 8>());
  }
  return action(std::integral_constant<std::uint32_t, 16>());
}

template <class Action>
auto with_sum(PairSum sum, const Action& action) {
  if (sum == PairSum::negative_gradient) {
    return action(std::integral_constant<PairSum, PairSum::negative_gradient>());
  }
  if (sum == PairSum::laplacian) {
    return action(std::integral_constant<PairSum, PairSum::laplacian>());
  }
  return action(std::integral_constant<PairSum, PairSum::squares>());
}

/// A configuration on some device, and the moves that SMACOF makes on it.
class Majorizer {
 public:
  virtual ~Majorizer() = default;

  /// PairSum::squares of values on the host.
  virtual void multiply_squares(std::span<const double> values, std::span<double> product) = 0;

  virtual void load(std::span<const double> coordinates) = 0;
  virtual void read(std::span<double> coordinates) = 0;

  /// The stress. Also finds the pull, which the next step uses up.
  virtual double measure() = 0;

  /// Takes a Guttman step that leaves the centroid where it is, and keeps it in the slot.
  virtual void step(std::uint32_t slot) = 0;

  /// The inner products of the kept steps.
  virtual StepProducts step_products() = 0;

  /// Adds a share of each kept step.
  virtual void shift(const StepShares& shares) = 0;

  /// Takes back the last step or shift.
  virtual void undo() = 0;
};

}  // namespace cityties
