#pragma once

// Stands in for the CUDA runtime and the device built-ins, as far as our kernels use them.
// There is no __shared__: all shared memory is dynamic.

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <source_location>

#include "simt/threads.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's names.
#define __global__
#define __device__
#define __forceinline__ inline
#define __launch_bounds__(...)

struct dim3 {
  dim3(unsigned size = 1) : x(size) {}
  unsigned x;
};

struct alignas(8) uint2 {
  unsigned x;
  unsigned y;
};

struct alignas(16) int4 {
  int x;
  int y;
  int z;
  int w;
};

#define threadIdx dim3(simt::thread_index())
#define blockIdx dim3(simt::block_index())

using std::max;
using std::min;

inline void* dynamic_shared_memory() {
  return simt::shared_memory();
}

inline void __syncthreads(std::source_location place = std::source_location::current()) {
  simt::sync_block(place);
}

inline void __syncwarp(std::source_location place = std::source_location::current()) {
  simt::sync_warp(place);
}

inline void require_whole_warp(unsigned lanes) {
  if (lanes != 0xffff'ffff) {
    simt::fail("partial warp masks are not emulated");
  }
}

inline unsigned __ballot_sync(unsigned lanes, bool vote,
                              std::source_location place = std::source_location::current()) {
  require_whole_warp(lanes);
  return simt::ballot(vote, place);
}

template <class T>
T __shfl_sync(unsigned lanes, T value, unsigned source,
              std::source_location place = std::source_location::current()) {
  require_whole_warp(lanes);
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(T));
  bits = simt::value_of_lane(bits, source % 32, place);
  std::memcpy(&value, &bits, sizeof(T));
  return value;
}

inline unsigned __reduce_max_sync(unsigned lanes, unsigned value,
                                  std::source_location place = std::source_location::current()) {
  for (unsigned distance = 16; distance > 0; distance /= 2) {
    value = std::max(value, __shfl_sync(lanes, value, threadIdx.x ^ distance, place));
  }
  return value;
}

inline unsigned __reduce_add_sync(unsigned lanes, unsigned value,
                                  std::source_location place = std::source_location::current()) {
  for (unsigned distance = 16; distance > 0; distance /= 2) {
    value += __shfl_sync(lanes, value, threadIdx.x ^ distance, place);
  }
  return value;
}

inline unsigned __reduce_min_sync(unsigned lanes, unsigned value,
                                  std::source_location place = std::source_location::current()) {
  return ~__reduce_max_sync(lanes, ~value, place);
}

inline int __popc(unsigned bits) {
  return std::popcount(bits);
}

inline int __ffs(unsigned bits) {
  return bits == 0 ? 0 : std::countr_zero(bits) + 1;
}

template <class T>
T __ldg(const T* address) {
  return *address;
}

template <class T>
T atomicAdd(T* address, T value) {
  return std::atomic_ref(*address).fetch_add(value, std::memory_order_relaxed);
}

/// Only one fiber runs at a time, so nothing can come between the load and the store.
template <class T>
T atomicMin(T* address, T value) {
  const std::atomic_ref target(*address);
  return target.exchange(std::min(value, target.load(std::memory_order_relaxed)),
                         std::memory_order_relaxed);
}

enum cudaError_t : std::uint8_t {
  cudaSuccess,
  cudaErrorInvalidValue,
  cudaErrorMemoryAllocation,
  cudaErrorInsufficientDriver
};
enum cudaMemcpyKind : std::uint8_t {
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice
};
enum cudaDeviceAttr : std::uint8_t {
  cudaDevAttrComputeCapabilityMajor,
  cudaDevAttrMaxSharedMemoryPerBlockOptin,
  cudaDevAttrMultiProcessorCount
};
enum cudaFuncAttribute : std::uint8_t { cudaFuncAttributeMaxDynamicSharedMemorySize };
inline constexpr unsigned cudaStreamNonBlocking = 1;
inline constexpr unsigned cudaEventDisableTiming = 2;

using cudaStream_t = struct CUstream_st*;
using cudaEvent_t = struct CUevent_st*;

struct cudaLaunchConfig_t {
  dim3 gridDim;
  dim3 blockDim;
  std::size_t dynamicSmemBytes;
  cudaStream_t stream;
};

const char* cudaGetErrorString(cudaError_t status);
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total);
cudaError_t cudaMalloc(void** memory, std::size_t bytes);
cudaError_t cudaFree(void* memory);
cudaError_t cudaMallocHost(void** memory, std::size_t bytes);
cudaError_t cudaFreeHost(void* memory);
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream);
cudaError_t cudaMemsetAsync(void* memory, int byte, std::size_t bytes, cudaStream_t stream);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventSynchronize(cudaEvent_t event);

namespace simt {

void enqueue(cudaStream_t stream, std::function<void()> work);
cudaError_t allow_shared_bytes(const void* kernel, int bytes);
bool shared_bytes_allowed(const void* kernel, std::size_t bytes);

}  // namespace simt

template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel* kernel, cudaFuncAttribute /*attribute*/, int bytes) {
  return simt::allow_shared_bytes(reinterpret_cast<const void*>(kernel), bytes);
}

template <class... Parameter, class... Argument>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameter...),
                               const Argument&... arguments) {
  if (!simt::shared_bytes_allowed(reinterpret_cast<const void*>(kernel),
                                  config->dynamicSmemBytes)) {
    return cudaErrorInvalidValue;
  }
  const simt::GridShape shape{config->gridDim.x, config->blockDim.x, config->dynamicSmemBytes};
  simt::enqueue(config->stream, [=] { simt::run_grid(shape, [&] { kernel(arguments...); }); });
  return cudaSuccess;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
