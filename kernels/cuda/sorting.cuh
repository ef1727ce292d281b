#pragma once

#include <memory>

#include "common/ranking.hpp"
#include "cuda/job.cuh"
#include "cuda/rows.cuh"
#include "cuda/runtime.cuh"

namespace cityties::cuda {

/// Ranks rows by sorting, and owns the buffers for it.
class Sorter {
 public:
  virtual ~Sorter() = default;

  virtual void rank(DeviceRows& rows, const DeviceJob& job, const Stream& stream) = 0;
};

std::unique_ptr<Sorter> make_sorter(const RankingJob& job, const Stream& stream);

}  // namespace cityties::cuda
