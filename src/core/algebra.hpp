#pragma once

// Small dense problems. Matrices are symmetric and square, so their layout does not matter.

#include <cstddef>
#include <span>
#include <vector>

namespace cityties {

struct EigenPairs {
  /// From the largest.
  std::vector<double> values;
  /// [pair][row]
  std::vector<double> vectors;
};

EigenPairs eigen_pairs(std::span<const double> matrix, std::size_t size);

/// The shortest x that minimises |matrix x - right|. Eigenvalues under `least` count as 0.
std::vector<double> solve_least_norm(std::span<const double> matrix, std::span<const double> right,
                                     double least);

}  // namespace cityties
