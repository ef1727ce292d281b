#pragma once

#include <cstdint>

#include "cuda/bins.cuh"
#include "cuda/gpu.hpp"
#include "cuda/job.cuh"
#include "cuda/runtime.cuh"

namespace cityties::cuda {

class DeviceRows {
 public:
  explicit DeviceRows(RowShape shape) : shape_(shape) {}
  virtual ~DeviceRows() = default;

  [[nodiscard]] RowShape shape() const { return shape_; }

  /// The most origins that one fetch takes.
  [[nodiscard]] virtual std::uint32_t batch_rows() const = 0;

  /// Whole rows, for work queued on `stream` before the next fetch.
  virtual TimeBlock fetch(Range origins, const Stream& stream) = 0;

  /// Ranks the job's origins by counting. A source that can make its times inside the counting
  /// kernel overrides this; the default fetches them.
  virtual void count(const DeviceJob& job, const Bins& bins, const Stream& stream);

 private:
  RowShape shape_;
};

}  // namespace cityties::cuda
