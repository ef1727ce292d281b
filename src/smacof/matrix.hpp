#pragma once

// What is learnt from a dense matrix before it is embedded.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "cityties/smacof.hpp"
#include "common/smacof.hpp"
#include "graph/graph.hpp"

namespace cityties {

void check_dimensions(std::size_t dimensions);

/// Throws PairError unless the pair's distance and weight are within the limits.
void check_pair(const WeightedPair& pair);

/// The same but for rounding.
bool nearly_equal(double first, double second);

/// A DistanceMatrix that has been checked, in float32 or float64.
class CheckedMatrix {
 public:
  CheckedMatrix(const Context& context, const DistanceMatrix& matrix);

  [[nodiscard]] SmacofJob job(std::size_t dimensions) const;
  [[nodiscard]] bool has_every_distance() const { return all_known_; }
  [[nodiscard]] double weighted_squares() const { return weighted_squares_; }

  /// The share of pairs that have a distance and a weight above 0, and those pairs.
  [[nodiscard]] double density() const { return density_; }
  [[nodiscard]] std::vector<WeightedPair> weighted_pairs() const;

  /// Weighted pairs that join the first point to all those it can reach, without a cycle.
  [[nodiscard]] std::vector<graph::Edge> spanning_tree() const;

  /// [point]: its nearest known others in order, and then `scattered` of the rest.
  [[nodiscard]] graph::Graph nearest(std::size_t count, std::size_t scattered = 0) const;

 private:
  /// The weight is 0 where the distance is not known.
  [[nodiscard]] WeightedPair pair(std::uint32_t first, std::uint32_t second) const;

  template <class Real>
  void statistics(DensePairs<Real> pairs);

  int threads_;
  std::uint32_t points_;
  /// Hold values that came in another type.
  std::vector<double> distances_;
  std::vector<double> weights_;
  std::variant<DensePairs<float>, DensePairs<double>> pairs_;
  std::vector<double> degrees_;
  bool all_known_ = true;
  double density_ = 0;
  double weighted_squares_ = 0;
};

/// As the public overloads, for a matrix that is checked already.
Embedding smacof(const Context& context, const CheckedMatrix& matrix, const SmacofOptions& options);

}  // namespace cityties
