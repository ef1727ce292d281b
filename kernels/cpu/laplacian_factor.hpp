#pragma once

#include <memory>
#include <span>

#include "common/smacof.hpp"

namespace cityties::cpu {

/// Solves V x = b, where V is the Laplacian of sparse weights, by a Cholesky factor that is made
/// once.
class LaplacianFactor {
 public:
  virtual ~LaplacianFactor() = default;

  /// Each dimension of b must add up to 0. The solution is unique up to a shift of all the points.
  virtual void solve(std::span<const double> b, std::span<double> x) = 0;
};

/// Factors the job's Laplacian. Returns null if the factor would fill in so much that conjugate
/// gradients are quicker.
std::unique_ptr<LaplacianFactor> factor_laplacian(const SmacofJob& job);

}  // namespace cityties::cpu
