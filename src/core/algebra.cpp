#include "core/algebra.hpp"

#include <Eigen/Eigenvalues>

#include "core/vectors.hpp"

namespace cityties {

EigenPairs eigen_pairs(std::span<const double> matrix, std::size_t size) {
  const auto side = static_cast<Eigen::Index>(size);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(
      Eigen::Map<const Eigen::MatrixXd>(matrix.data(), side, side));
  EigenPairs pairs;
  for (Eigen::Index pair = side - 1; pair >= 0; --pair) {
    const double* vector = solver.eigenvectors().col(pair).data();
    pairs.values.push_back(solver.eigenvalues()[pair]);
    pairs.vectors.insert(pairs.vectors.end(), vector, vector + side);
  }
  return pairs;
}

std::vector<double> solve_least_norm(std::span<const double> matrix, std::span<const double> right,
                                     double least) {
  const std::size_t size = right.size();
  const EigenPairs pairs = eigen_pairs(matrix, size);
  std::vector<double> x(size);
  for (std::size_t pair = 0; pair < size && pairs.values[pair] > least; ++pair) {
    const std::span vector(&pairs.vectors[pair * size], size);
    add_scaled(dot(vector, right) / pairs.values[pair], vector, x);
  }
  return x;
}

}  // namespace cityties
