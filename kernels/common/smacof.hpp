#pragma once

// SMACOF moves points Z so as to lower the stress: the weighted sum of squared differences between
// their actual distances and the given ones.
//
// Let V be the Laplacian of the weights w, B the Laplacian of w * given / actual distance, and V+
// the pseudo-inverse of V. One step, the Guttman transform, is Z <- V+ B Z. We compute it as Z <- Z
// + V+ (B - V) Z, where (B - V) Z is the negative gradient of half the stress. That needs one sum
// over pairs, and an inexact V+ cannot move the point that the steps converge to.
//
// Coordinates and gradients are indexed [dimension][point] throughout.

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
  /// The pair adds this times x_i - x_j to the negative gradient at point i.
  Real gradient_factor;
};

/// Returns what one pair adds to the stress and to the gradient. Points that coincide add nothing
/// to the gradient.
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

/// The distances and weights of all pairs, as symmetric matrices. A pair whose distance is not
/// finite has no weight.
template <class Real>
struct DensePairs {
  const Real* distances;
  /// This is null if every weight is 1.
  const Real* weights;
};

/// Lists the pairs of each point in turn, so every pair appears twice.
struct SparsePairs {
  /// The index at which each point's pairs begin, followed by the length of the lists.
  std::vector<std::size_t> starts;
  std::vector<std::uint32_t> others;
  std::vector<double> distances;
  std::vector<double> weights;
};

/// The pairs to be embedded. Those that have a weight must connect all the points.
struct SmacofJob {
  std::uint32_t points;
  std::uint32_t dimensions;
  std::variant<DensePairs<float>, DensePairs<double>, SparsePairs> pairs;
  /// The diagonal of V. It is empty if every pair has weight 1, in which case V+ is a division by
  /// `points`.
  std::vector<double> degrees{};

  [[nodiscard]] std::size_t values() const { return std::size_t{points} * dimensions; }

  /// Conjugate gradients stop once the residual has fallen to this share of its first value.
  [[nodiscard]] double solve_tolerance() const {
    return std::holds_alternative<DensePairs<float>>(pairs) ? 1e-4 : 1e-7;
  }
};

inline constexpr std::uint32_t most_solve_iterations = 1000;

/// Extrapolation works on this many of the latest steps.
inline constexpr std::uint32_t kept_steps = 9;
using StepShares = std::array<double, kept_steps>;
using StepProducts = std::array<double, std::size_t{kept_steps} * kept_steps>;

/// Calls `action` with a compile-time number of dimensions. Kernels are compiled for only a few,
/// and the others are padded with zeros.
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

/// Holds the points' coordinates on one device, and makes SMACOF's moves on them.
class Majorizer {
 public:
  virtual ~Majorizer() = default;

  /// Multiplies values in host memory by the matrix of squared distances, for classical scaling.
  virtual void multiply_squares(std::span<const double> values, std::span<double> product) = 0;

  virtual void load(std::span<const double> coordinates) = 0;
  virtual void read(std::span<double> coordinates) = 0;

  /// Returns the stress. It also finds the negative gradient, which the next step consumes.
  virtual double measure() = 0;

  /// Takes a Guttman step that leaves the centroid where it is, and keeps the move in the given
  /// slot for extrapolation.
  virtual void step(std::uint32_t slot) = 0;

  /// Returns the inner products of the kept steps with each other.
  virtual StepProducts step_products() = 0;

  /// Moves the points by a weighted sum of the kept steps.
  virtual void shift(const StepShares& shares) = 0;

  /// Takes back the last step or shift.
  virtual void undo() = 0;
};

}  // namespace cityties
