#pragma once

// Checks a dense matrix of distances, and finds what is needed to embed it.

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

/// Returns whether two values differ by no more than rounding.
bool nearly_equal(double first, double second);

/// A DistanceMatrix that has been checked, in float32 or float64.
class CheckedMatrix {
 public:
  CheckedMatrix(const Context& context, const DistanceMatrix& matrix);

  [[nodiscard]] SmacofJob job(std::size_t dimensions) const;
  [[nodiscard]] bool has_every_distance() const { return all_known_; }
  [[nodiscard]] double weighted_squares() const { return weighted_squares_; }

  /// These return the share of pairs that have a distance and a weight above 0, and the pairs
  /// themselves.
  [[nodiscard]] double density() const { return density_; }
  [[nodiscard]] std::vector<WeightedPair> weighted_pairs() const;

  /// Returns weighted pairs that join the first point to all those it can reach, without a cycle.
  [[nodiscard]] std::vector<graph::Edge> spanning_tree() const;

  /// Returns, for each point, its `count` nearest known others in order, followed by `scattered` of
  /// the rest.
  [[nodiscard]] graph::Graph nearest(std::size_t count, std::size_t scattered = 0) const;

 private:
  /// Returns one pair. Its weight is 0 if its distance is not known.
  [[nodiscard]] WeightedPair pair(std::uint32_t first, std::uint32_t second) const;

  template <class Real>
  void statistics(DensePairs<Real> pairs);

  int threads_;
  std::uint32_t points_;
  /// These hold converted copies, if the values came in a type other than float32 or float64.
  std::vector<double> distances_;
  std::vector<double> weights_;
  std::variant<DensePairs<float>, DensePairs<double>> pairs_;
  std::vector<double> degrees_;
  bool all_known_ = true;
  double density_ = 0;
  double weighted_squares_ = 0;
};

/// Does what the public overloads do, for a matrix that has been checked already.
Embedding smacof(const Context& context, const CheckedMatrix& matrix, const SmacofOptions& options);

}  // namespace cityties
