#include <string>

#include "cityties/error.hpp"
#include "cuda/gpu.hpp"
#include "cuda/runtime.cuh"

namespace cityties::cuda {
namespace {

int device_attribute(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&value, attribute, device));
  return value;
}

}  // namespace

std::string why_unavailable() {
  int devices = 0;
  const cudaError_t status = cudaGetDeviceCount(&devices);
  if (status == cudaErrorInsufficientDriver) {
    return "no NVIDIA driver for CUDA 13 (version 580 or later) is installed";
  }
  if (status != cudaSuccess) {
    return std::string("CUDA reports: ") + cudaGetErrorString(status);
  }
  if (device_attribute(cudaDevAttrComputeCapabilityMajor) < 8) {
    return "the card is older than compute capability 8.0 (Ampere)";
  }
  return {};
}

void select_gpu(int turn) {
  int devices = 0;
  check(cudaGetDeviceCount(&devices));
  check(cudaSetDevice(turn % devices));
}

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw DeviceError(std::string("The GPU failed: ") + cudaGetErrorString(status) +
                      ". `device=cpu` gives the same answers without it.");
  }
}

std::size_t free_device_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  return free;
}

std::size_t shared_bytes_per_block() {
  return device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
}

std::uint32_t multiprocessors() {
  return device_attribute(cudaDevAttrMultiProcessorCount);
}

Stream::Stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  stream_.reset(stream);
}

Event::Event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  event_.reset(event);
}

DeviceBytes allocate_device(std::size_t bytes) {
  void* memory = nullptr;
  if (bytes > 0) {
    check(cudaMalloc(&memory, bytes));
  }
  return DeviceBytes(memory);
}

PinnedBytes allocate_pinned(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, bytes));
  return PinnedBytes(memory);
}

void copy_now(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
              const Stream& stream) {
  if (bytes > 0) {
    check(cudaMemcpyAsync(to, from, bytes, kind, stream.get()));
  }
  stream.wait();
}

}  // namespace cityties::cuda
