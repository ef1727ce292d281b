#pragma once

// Linear algebra on small dense matrices. They are symmetric, so rows and columns may come in
// either order.

#include <cstddef>
#include <span>
#include <vector>

namespace cityties {

struct EigenPairs {
  /// The eigenvalues, largest first.
  std::vector<double> values;
  /// The matching eigenvectors, one after another.
  std::vector<double> vectors;
};

EigenPairs eigen_pairs(std::span<const double> matrix, std::size_t size);

/// Returns the shortest x that minimises |matrix x - right|. Eigenvalues under `least` count as 0.
std::vector<double> solve_least_norm(std::span<const double> matrix, std::span<const double> right,
                                     double least);

}  // namespace cityties
