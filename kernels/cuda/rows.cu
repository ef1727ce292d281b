// The three ways in which rows get into device memory: streamed from the host, kept on the device,
// or computed there.

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <utility>

#include "cityties/error.hpp"
#include "cuda/rows.cuh"

namespace cityties::cuda {
namespace {

/// While the kernels read one slot, the other is filled by the host and copied on its own stream.
class StreamedRows final : public DeviceRows {
 public:
  StreamedRows(RowShape shape, RowFiller fill, std::size_t host_bytes)
      : DeviceRows(shape), fill_(std::move(fill)) {
    constexpr std::size_t enough = std::size_t{256} << 20;
    const std::size_t bytes = std::min({enough, host_bytes / 2, free_device_bytes() / 8});
    batch_rows_ = std::clamp<std::size_t>(bytes / shape.row_bytes(), 1, shape.zones);
    for (Slot& slot : slots_) {
      slot.host = allocate_pinned(batch_rows_ * shape.row_bytes());
      slot.device = allocate_device(batch_rows_ * shape.row_bytes());
    }
  }

  [[nodiscard]] std::uint32_t batch_rows() const override { return batch_rows_; }

  TimeBlock fetch(Range origins, const Stream& stream) override {
    slots_[current_].consumed.record(stream);
    current_ = 1 - current_;
    const Slot& slot = slots_[current_];

    slot.copied.wait();
    fill_(origins, slot.host.get());
    slot.consumed.hold_back(copies_);
    check(cudaMemcpyAsync(slot.device.get(), slot.host.get(), origins.size() * shape().row_bytes(),
                          cudaMemcpyHostToDevice, copies_.get()));
    slot.copied.record(copies_);
    slot.copied.hold_back(stream);
    return {.data = slot.device.get(), .stride = shape().zones, .columns = {0, shape().zones}};
  }

 private:
  struct Slot {
    PinnedBytes host;
    DeviceBytes device;
    Event copied;
    Event consumed;
  };

  RowFiller fill_;
  std::uint32_t batch_rows_ = 0;
  Stream copies_;
  std::array<Slot, 2> slots_;
  std::size_t current_ = 0;
};

void copy_rows(DeviceRows& rows, Range origins, void* destination, cudaMemcpyKind kind) {
  const Stream stream;
  const std::size_t row_bytes = rows.shape().row_bytes();
  for (std::uint32_t first = origins.begin; first < origins.end; first += rows.batch_rows()) {
    const Range batch{first, std::min(origins.end, first + rows.batch_rows())};
    void* to = static_cast<std::byte*>(destination) + (first - origins.begin) * row_bytes;
    check(cudaMemcpyAsync(to, rows.fetch(batch, stream).data, batch.size() * row_bytes, kind,
                          stream.get()));
  }
  stream.wait();
}

class KeptRows final : public DeviceRows {
 public:
  explicit KeptRows(DeviceRows& rows) : DeviceRows(rows.shape()) {
    const std::size_t bytes = shape().row_bytes() * shape().zones;
    if (bytes > free_device_bytes()) {
      throw InputError("The matrix takes " + std::to_string(bytes / 1'000'000) +
                       " MB, more than the GPU has free. Let it stream from host memory instead.");
    }
    matrix_ = allocate_device(bytes);
    copy_rows(rows, {0, shape().zones}, matrix_.get(), cudaMemcpyDeviceToDevice);
  }

  [[nodiscard]] std::uint32_t batch_rows() const override { return shape().zones; }

  TimeBlock fetch(Range origins, const Stream& /*stream*/) override {
    return {.data = static_cast<std::byte*>(matrix_.get()) + origins.begin * shape().row_bytes(),
            .stride = shape().zones,
            .columns = {0, shape().zones}};
  }

 private:
  DeviceBytes matrix_;
};

}  // namespace

ComputedRows::ComputedRows(RowShape shape, std::size_t work_bytes) : DeviceRows(shape) {
  // This many rows give each multiprocessor two blocks of 32 origins.
  const std::size_t enough = std::size_t{2} * warp_lanes * multiprocessors();
  const std::size_t fitting = free_device_bytes() / 4 / (shape.row_bytes() + work_bytes);
  batch_rows_ = std::clamp<std::size_t>(fitting, 1, enough);
}

TimeBlock ComputedRows::fetch(Range origins, const Stream& stream) {
  buffer_.reserve(origins.size() * shape().row_bytes());
  compute(origins, buffer_.data(), stream);
  return {.data = buffer_.data(), .stride = shape().zones, .columns = {0, shape().zones}};
}

std::shared_ptr<DeviceRows> stream_rows(RowShape shape, RowFiller fill, std::size_t host_bytes) {
  return std::make_shared<StreamedRows>(shape, std::move(fill), host_bytes);
}

std::shared_ptr<DeviceRows> keep_rows(DeviceRows& rows) {
  return std::make_shared<KeptRows>(rows);
}

void download_rows(DeviceRows& rows, Range origins, void* destination) {
  copy_rows(rows, origins, destination, cudaMemcpyDeviceToHost);
}

}  // namespace cityties::cuda
