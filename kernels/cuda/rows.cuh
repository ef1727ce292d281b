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

  /// Returns the origins' whole rows. They are valid for work that is queued on `stream` before the
  /// next fetch.
  virtual TimeBlock fetch(Range origins, const Stream& stream) = 0;

  /// Ranks the job's origins by counting. A source that can make its times inside the counting
  /// kernel overrides this; the default fetches them.
  virtual void count(const DeviceJob& job, const Bins& bins, const Stream& stream);

 private:
  RowShape shape_;
};

/// A base class for rows that a kernel writes to a buffer, a batch at a time.
class ComputedRows : public DeviceRows {
 public:
  /// Making a row takes `work_bytes` of device memory beside the row itself.
  explicit ComputedRows(RowShape shape, std::size_t work_bytes = 0);

  [[nodiscard]] std::uint32_t batch_rows() const override { return batch_rows_; }
  TimeBlock fetch(Range origins, const Stream& stream) final;

 private:
  virtual void compute(Range origins, void* rows, const Stream& stream) = 0;

  std::uint32_t batch_rows_;
  DeviceArray<std::byte> buffer_;
};

}  // namespace cityties::cuda
