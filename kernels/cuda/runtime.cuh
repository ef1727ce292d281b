#pragma once

// Classes that own the CUDA runtime's resources, and the one function through which kernels are
// launched.

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

/// Race checks in the emulator lower this, as ThreadSanitizer follows only so many threads.
#ifndef CITYTIES_MAX_BLOCK_THREADS
#define CITYTIES_MAX_BLOCK_THREADS 1024
#endif

namespace cityties::cuda {

inline constexpr std::uint32_t warp_lanes = 32;
inline constexpr unsigned all_lanes = 0xffff'ffff;

constexpr std::uint32_t block_size(std::uint32_t tuned) {
  return std::min<std::uint32_t>(tuned, CITYTIES_MAX_BLOCK_THREADS);
}

constexpr std::size_t divide_up(std::size_t count, std::size_t size) {
  return (count + size - 1) / size;
}

/// Throws DeviceError unless the call succeeded.
void check(cudaError_t status);

std::size_t shared_bytes_per_block();
std::uint32_t multiprocessors();

/// A deleter that calls a function of the CUDA runtime. It ignores the status, which a destructor
/// could not act on.
template <auto release>
struct Release {
  template <class T>
  void operator()(T* resource) const {
    static_cast<void>(release(resource));
  }
};

class Stream {
 public:
  Stream();

  [[nodiscard]] cudaStream_t get() const { return stream_.get(); }
  void wait() const { check(cudaStreamSynchronize(get())); }

 private:
  std::unique_ptr<std::remove_pointer_t<cudaStream_t>, Release<cudaStreamDestroy>> stream_;
};

/// Marks a point in a stream's work. An event that was never recorded counts as having passed.
class Event {
 public:
  Event();

  void record(const Stream& stream) const { check(cudaEventRecord(event_.get(), stream.get())); }
  void hold_back(const Stream& stream) const {
    check(cudaStreamWaitEvent(stream.get(), event_.get(), 0));
  }
  void wait() const { check(cudaEventSynchronize(event_.get())); }

 private:
  std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, Release<cudaEventDestroy>> event_;
};

using DeviceBytes = std::unique_ptr<void, Release<cudaFree>>;
using PinnedBytes = std::unique_ptr<void, Release<cudaFreeHost>>;

DeviceBytes allocate_device(std::size_t bytes);
PinnedBytes allocate_pinned(std::size_t bytes);

/// Copies after the stream's earlier work, and returns when done.
void copy_now(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
              const Stream& stream);

template <class T>
class DeviceArray {
 public:
  DeviceArray() = default;

  explicit DeviceArray(std::size_t size) : bytes_(allocate_device(size * sizeof(T))), size_(size) {}

  DeviceArray(const std::vector<T>& values, const Stream& stream) : DeviceArray(values.size()) {
    upload(values, stream);
  }

  [[nodiscard]] T* data() const { return static_cast<T*>(bytes_.get()); }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// Makes room for at least `size` elements. The old contents may be lost.
  void reserve(std::size_t size) {
    if (size > size_) {
      bytes_.reset();
      *this = DeviceArray(size);
    }
  }

  void fill_bytes(int byte, const Stream& stream) const {
    if (size_ > 0) {
      check(cudaMemsetAsync(data(), byte, size_ * sizeof(T), stream.get()));
    }
  }

  /// These copy the first `host.size()` elements.
  void upload(std::span<const T> host, const Stream& stream) const {
    copy_now(data(), host.data(), host.size_bytes(), cudaMemcpyHostToDevice, stream);
  }

  void download(std::span<T> host, const Stream& stream) const {
    copy_now(host.data(), data(), host.size_bytes(), cudaMemcpyDeviceToHost, stream);
  }

 private:
  DeviceBytes bytes_;
  std::size_t size_ = 0;
};

#ifdef __CUDACC__
__device__ __forceinline__ void* dynamic_shared_memory() {
  extern __shared__ __align__(16) unsigned char bytes[];
  return bytes;
}
#endif

/// Returns the block's dynamic shared memory. Kernels declare no static shared memory, so that the
/// emulator can give each block its own.
template <class T>
__device__ __forceinline__ T* shared_memory() {
  return static_cast<T*>(dynamic_shared_memory());
}

__device__ __forceinline__ void atomic_add(std::uint64_t* sum, std::uint64_t value) {
  atomicAdd(reinterpret_cast<unsigned long long*>(sum), static_cast<unsigned long long>(value));
}

/// Adds to a 64-bit sum in shared memory. It works in two halves, because the native atomics there
/// are 32 bits wide.
__device__ __forceinline__ void atomic_add_halves(uint2& sum, std::uint64_t value) {
  const auto low = static_cast<std::uint32_t>(value);
  const std::uint32_t carry = atomicAdd(&sum.x, low) + low < low ? 1 : 0;
  if (const std::uint32_t high = static_cast<std::uint32_t>(value >> 32) + carry; high != 0) {
    atomicAdd(&sum.y, high);
  }
}

__device__ __forceinline__ std::uint64_t joined(uint2 halves) {
  return std::uint64_t{halves.y} << 32 | halves.x;
}

struct Grid {
  std::size_t blocks = 0;
  std::uint32_t threads = 0;
  std::size_t shared_bytes = 0;
};

template <class... Parameter, class... Argument>
void launch(void (*kernel)(Parameter...), Grid grid, const Stream& stream,
            const Argument&... arguments) {
  constexpr std::size_t shared_bytes_without_asking = std::size_t{48} << 10;
  if (grid.blocks == 0) {
    return;
  }
  if (grid.shared_bytes > shared_bytes_without_asking) {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(grid.shared_bytes)));
  }
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(static_cast<unsigned>(grid.blocks));
  config.blockDim = dim3(grid.threads);
  config.dynamicSmemBytes = grid.shared_bytes;
  config.stream = stream.get();
  check(cudaLaunchKernelEx(&config, kernel, arguments...));
}

}  // namespace cityties::cuda
