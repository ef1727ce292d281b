#pragma once

#include <memory>
#include <span>

#include "common/smacof.hpp"

namespace cityties::cpu {

/// Computes sums over a job's pairs. The order of the additions does not depend on the number of
/// threads.
class PairSummer {
 public:
  virtual ~PairSummer() = default;

  /// Writes each point's sum. For PairSum::negative_gradient it also returns the stress.
  virtual double sum(PairSum kind, std::span<const double> values, std::span<double> sums) = 0;
};

/// The job must outlive the summer that either of these returns.
std::unique_ptr<PairSummer> make_dense_summer(const SmacofJob& job, int threads);
std::unique_ptr<PairSummer> make_sparse_summer(const SmacofJob& job, int threads);

}  // namespace cityties::cpu
