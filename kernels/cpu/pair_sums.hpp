#pragma once

#include <memory>
#include <span>

#include "common/smacof.hpp"

namespace cityties::cpu {

/// Passes over a job's pairs. The order of the additions does not depend on the threads.
class PairSummer {
 public:
  virtual ~PairSummer() = default;

  /// Returns the stress for PairSum::negative_gradient.
  virtual double sum(PairSum kind, std::span<const double> values, std::span<double> sums) = 0;
};

/// The job must outlive these.
std::unique_ptr<PairSummer> make_dense_summer(const SmacofJob& job, int threads);
std::unique_ptr<PairSummer> make_sparse_summer(const SmacofJob& job, int threads);

}  // namespace cityties::cpu
