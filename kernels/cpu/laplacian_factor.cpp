// Solves linear systems in the Laplacian V of the weights. V is singular, so the last point is held
// at 0 and the rest of V is factored as L D L'.

#include "cpu/laplacian_factor.hpp"

#include <Eigen/SparseCholesky>

#include <array>
#include <limits>
#include <vector>

namespace cityties::cpu {
namespace {

using Matrix = Eigen::SparseMatrix<double>;
using Order = Eigen::PermutationMatrix<Eigen::Dynamic>;

Matrix grounded_laplacian(const SmacofJob& job) {
  const auto& pairs = std::get<SparsePairs>(job.pairs);
  const int free = static_cast<int>(job.points) - 1;
  std::vector<Eigen::Triplet<double>> entries;
  for (int point = 0; point < free; ++point) {
    entries.emplace_back(point, point, job.degrees[point]);
    for (std::size_t pair = pairs.starts[point]; pair < pairs.starts[point + 1]; ++pair) {
      if (const auto other = static_cast<int>(pairs.others[pair]); other < free) {
        entries.emplace_back(other, point, -pairs.weights[pair]);
      }
    }
  }
  Matrix laplacian(free, free);
  laplacian.setFromTriplets(entries.begin(), entries.end());
  return laplacian;
}

/// Predicts whether factoring beats iterating. It counts the factor's entries along the elimination
/// tree, and gives up once they cost too much. A column of c entries takes c^2 operations once, and
/// 2c in each of about 1000 solves. A graph that fills in more than this is well connected, so a
/// few dozen iterations solve it.
bool is_worth_factoring(const Matrix& upper) {
  constexpr double solves = 1000;
  constexpr double iterations = 150;
  const double budget = solves * iterations * static_cast<double>(upper.nonZeros());
  const auto size = static_cast<int>(upper.rows());
  std::vector<int> parent(size, -1);
  std::vector<int> seen_in_row(size);
  std::vector<double> entries(size);
  double cost = 0;
  for (int row = 0; row < size && cost <= budget; ++row) {
    seen_in_row[row] = row;
    for (Matrix::InnerIterator entry(upper, row); entry; ++entry) {
      for (int column = entry.index(); seen_in_row[column] != row; column = parent[column]) {
        parent[column] = parent[column] < 0 ? row : parent[column];
        seen_in_row[column] = row;
        cost += 2 * (++entries[column] + solves);
      }
    }
  }
  return cost <= budget;
}

/// Solves for all dimensions in one pass over the factor. Eigen's own solver would make a pass for
/// each.
template <std::uint32_t Width>
class Factor final : public LaplacianFactor {
 public:
  Factor(const SmacofJob& job, const Matrix& upper, const Order& order)
      : job_(job), factor_(upper), permuted_index_(order.indices()), values_(job.points - 1) {}

  [[nodiscard]] bool is_sound() const {
    return factor_.info() == Eigen::Success && diagonal_.minCoeff() > 0;
  }

  void solve(std::span<const double> b, std::span<double> x) override {
    const int free = static_cast<int>(job_.points) - 1;
    for (int point = 0; point < free; ++point) {
      for (std::size_t k = 0; k < job_.dimensions; ++k) {
        values_[permuted_index_[point]][k] = b[k * job_.points + point];
      }
    }
    const Matrix& lower = factor_.matrixL().nestedExpression();
    for (int column = 0; column < free; ++column) {
      const Point own = values_[column];
      for (Matrix::InnerIterator entry(lower, column); entry; ++entry) {
        subtract(entry.value(), own, values_[entry.index()]);
      }
    }
    for (int column = free - 1; column >= 0; --column) {
      Point own = values_[column];
      for (double& value : own) {
        value /= diagonal_[column];
      }
      for (Matrix::InnerIterator entry(lower, column); entry; ++entry) {
        subtract(entry.value(), values_[entry.index()], own);
      }
      values_[column] = own;
    }
    for (std::size_t k = 0; k < job_.dimensions; ++k) {
      for (int point = 0; point <= free; ++point) {
        x[k * job_.points + point] = point < free ? values_[permuted_index_[point]][k] : 0;
      }
    }
  }

 private:
  using Point = std::array<double, Width>;

  static void subtract(double share, const Point& of, Point& from) {
    for (std::size_t k = 0; k < Width; ++k) {
      from[k] -= share * of[k];
    }
  }

  const SmacofJob& job_;
  Eigen::SimplicialLDLT<Matrix, Eigen::Upper, Eigen::NaturalOrdering<int>> factor_;
  Eigen::VectorXd diagonal_ = factor_.vectorD();
  Eigen::VectorXi permuted_index_;
  std::vector<Point> values_;
};

}  // namespace

std::unique_ptr<LaplacianFactor> factor_laplacian(const SmacofJob& job) {
  // Eigen's indices have 32 bits, and the factor may have 40 times as many entries as the matrix.
  if (std::get<SparsePairs>(job.pairs).others.size() > std::numeric_limits<int>::max() / 50) {
    return nullptr;
  }
  const Matrix laplacian = grounded_laplacian(job);
  Order eliminated;
  Eigen::AMDOrdering<int>()(laplacian.selfadjointView<Eigen::Lower>(), eliminated);
  const Order order = eliminated.inverse();
  Matrix upper(laplacian.rows(), laplacian.cols());
  upper.selfadjointView<Eigen::Upper>() =
      laplacian.selfadjointView<Eigen::Lower>().twistedBy(order);
  if (!is_worth_factoring(upper)) {
    return nullptr;
  }
  return with_width(job.dimensions, [&](auto width) -> std::unique_ptr<LaplacianFactor> {
    auto factor = std::make_unique<Factor<width()>>(job, upper, order);
    return factor->is_sound() ? std::move(factor) : nullptr;
  });
}

}  // namespace cityties::cpu
