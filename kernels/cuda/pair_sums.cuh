#pragma once

#include <memory>

#include "common/smacof.hpp"
#include "cuda/runtime.cuh"

namespace cityties::cuda {

/// Computes sums over a job's pairs on the device. They are added in a fixed order, with no
/// atomics.
class PairSummer {
 public:
  virtual ~PairSummer() = default;

  /// `sums` has a row for each dimension, and one more for twice each point's share of the stress.
  virtual void sum(PairSum kind, const double* values, double* sums) = 0;
};

/// Copies the job's pairs to the device. The stream must outlive the result.
std::unique_ptr<PairSummer> make_pair_summer(const SmacofJob& job, const Stream& stream);

}  // namespace cityties::cuda
