// As in "Modularity and community structure in networks": a group is split by the signs of the
// leading eigenvector of its modularity matrix, for as long as that raises the modularity.
//
// igraph has this method too, but gives up whenever ARPACK does not converge, which is usual on
// sparse social networks. Here the best vector found is always used, and its split is judged by
// counting ties.

#include "communities/spectral.hpp"

#include <Eigen/Eigenvalues>

#include <array>
#include <cmath>
#include <random>
#include <stdexcept>

#include "core/vectors.hpp"
#include "graph/components.hpp"

namespace cityties {
namespace {

/// Some people of the network, and the ties among them.
struct Group {
  std::vector<std::uint32_t> members;
  /// The ends of these ties are indices into `members`.
  std::vector<SocialTie> ties;
};

/// Sorts people into `count` groups by their labels, dropping the ties between groups.
std::vector<Group> divided(const Group& group, std::span<const std::uint32_t> labels,
                           std::size_t count) {
  std::vector<Group> parts(count);
  std::vector<std::uint32_t> position;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    position.push_back(parts[labels[i]].members.size());
    parts[labels[i]].members.push_back(group.members[i]);
  }
  for (const auto [first, second] : group.ties) {
    if (labels[first] == labels[second]) {
      parts[labels[first]].ties.push_back({position[first], position[second]});
    }
  }
  return parts;
}

/// The modularity matrix B(i, j) = tied(i, j) - degree(i) degree(j) / ends, with each row's sum
/// subtracted on the diagonal. The degrees, and the number of ends of ties, are those of the whole
/// network.
class ModularityMatrix {
 public:
  ModularityMatrix(const Group& group, const Eigen::VectorXd& all_degrees, double ends)
      : ties_(group.ties),
        degrees_(all_degrees(group.members)),
        ends_(ends),
        row_sums_(-degrees_.sum() / ends * degrees_) {
    for (const auto [first, second] : ties_) {
      ++row_sums_[first];
      ++row_sums_[second];
    }
  }

  [[nodiscard]] Eigen::Index size() const { return degrees_.size(); }

  [[nodiscard]] Eigen::VectorXd times(const Eigen::VectorXd& vector) const {
    Eigen::VectorXd product =
        -degrees_.dot(vector) / ends_ * degrees_ - row_sums_.cwiseProduct(vector);
    for (const auto [first, second] : ties_) {
      product[first] += vector[second];
      product[second] += vector[first];
    }
    return product;
  }

  /// A split gains if it cuts fewer ties than chance would put between its sides, 0 and 1.
  [[nodiscard]] bool gains_from(std::span<const std::uint32_t> sides) const {
    std::array<double, 2> side_degrees{};
    for (Eigen::Index i = 0; i < size(); ++i) {
      side_degrees[sides[i]] += degrees_[i];
    }
    const auto cut = std::ranges::count_if(
        ties_, [&](SocialTie tie) { return sides[tie.first] != sides[tie.second]; });
    return static_cast<double>(cut) * ends_ < side_degrees[0] * side_degrees[1];
  }

 private:
  std::span<const SocialTie> ties_;
  Eigen::VectorXd degrees_;
  double ends_;
  Eigen::VectorXd row_sums_;
};

/// An eigenvector v of length 1 is accepted once |B v - value v| is below this.
constexpr double tolerance = 1e-9;

struct Estimate {
  Eigen::VectorXd vector;
  double residual = HUGE_VAL;
};

/// Improves an estimate by Lanczos's method, which finds the best leading eigenvector among the
/// weighted sums of v, B v, B^2 v and so on. In an orthonormal basis of those, B is tridiagonal and
/// small.
Estimate improved(const ModularityMatrix& matrix, const Eigen::VectorXd& start) {
  const Eigen::Index most_steps = std::min<Eigen::Index>(matrix.size(), 32);
  Eigen::MatrixXd basis(matrix.size(), most_steps);
  Eigen::VectorXd diagonal(most_steps);
  Eigen::VectorXd lengths(most_steps);
  Eigen::VectorXd next = start;
  Eigen::Index steps = 0;
  do {
    const Eigen::VectorXd unit = next.normalized();
    basis.col(steps) = unit;
    next = matrix.times(unit);
    diagonal[steps] = unit.dot(next);
    const auto known = basis.leftCols(steps + 1);
    for (int pass = 0; pass < 2; ++pass) {  // the second removes the first's rounding
      next -= known * (known.transpose() * next);
    }
    lengths[steps] = next.norm();
    ++steps;
  } while (steps < most_steps && lengths[steps - 1] > tolerance);

  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
  solver.computeFromTridiagonal(diagonal.head(steps), lengths.head(steps - 1));
  const Eigen::VectorXd weights = solver.eigenvectors().col(steps - 1);
  return {basis.leftCols(steps) * weights, std::abs(lengths[steps - 1] * weights[steps - 1])};
}

/// Improves the estimate for a limited number of rounds. They run out only where the top
/// eigenvalues are nearly equal, as on a long chain. The vector is then a blend of their
/// eigenvectors, which splits about as well.
Eigen::VectorXd leading_eigenvector(const ModularityMatrix& matrix, const std::stop_token& stop) {
  constexpr int most_rounds = 50;
  // Any start will do that shares no symmetry with the network.
  std::mt19937 random(1);
  Estimate estimate{Eigen::VectorXd(matrix.size())};
  for (double& entry : estimate.vector) {
    entry = static_cast<double>(random()) / std::mt19937::max() - 0.5;
  }
  for (int round = 0; round < most_rounds && estimate.residual > tolerance; ++round) {
    if (stop.stop_requested()) {
      throw std::runtime_error("The partition was stopped.");
    }
    estimate = improved(matrix, estimate.vector);
  }
  return estimate.vector;
}

std::vector<Group> connected_groups(const SocialNetwork& network) {
  const auto edges = collect<graph::Edge>(
      network.ties, [](SocialTie tie) { return graph::Edge{tie.first, tie.second, 1}; });
  const graph::Components components =
      graph::connected_components(graph::make_undirected(network.nodes, edges));
  return divided({indices_below(network.nodes), network.ties}, components.of,
                 components.members.size());
}

}  // namespace

std::vector<std::uint32_t> bisect_spectrally(const SocialNetwork& network,
                                             const std::stop_token& stop) {
  Eigen::VectorXd degrees = Eigen::VectorXd::Zero(static_cast<Eigen::Index>(network.nodes));
  for (const auto [first, second] : network.ties) {
    ++degrees[first];
    ++degrees[second];
  }
  const double ends = degrees.sum();

  std::vector<std::uint32_t> community(network.nodes);
  std::uint32_t communities = 0;
  std::vector<Group> waiting = connected_groups(network);
  while (!waiting.empty()) {
    const Group group = std::move(waiting.back());
    waiting.pop_back();
    const ModularityMatrix matrix(group, degrees, ends);
    const auto sides = collect<std::uint32_t>(leading_eigenvector(matrix, stop),
                                              [](double entry) { return entry > 0; });
    if (matrix.gains_from(sides)) {
      std::ranges::move(divided(group, sides, 2), std::back_inserter(waiting));
    } else {
      for (const std::uint32_t member : group.members) {
        community[member] = communities;
      }
      ++communities;
    }
  }
  return community;
}

}  // namespace cityties
