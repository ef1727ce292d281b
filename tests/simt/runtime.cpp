// The stand-in runtime. Streams are as lazy as CUDA allows: nothing runs until somebody waits for
// it, so a missing wait reads stale data every time instead of once in a while.

#include <cuda_runtime.h>

#include <cstdlib>
#include <deque>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "simt/card.hpp"

// NOLINTBEGIN(readability-identifier-naming): CUDA's names.
struct CUstream_st {
  std::deque<std::function<void()>> queue;

  void run_next() {
    const std::function<void()> work = std::move(queue.front());
    queue.pop_front();
    work();
  }
};

struct CUevent_st {
  cudaStream_t stream = nullptr;
  std::shared_ptr<bool> passed = std::make_shared<bool>(true);

  void wait() const {
    while (!*passed) {
      stream->run_next();
    }
  }
};

namespace simt {
namespace {

struct Runtime {
  std::set<cudaStream_t> streams;
  std::map<const void*, std::size_t> device_allocations;
  std::map<const void*, std::size_t> shared_bytes_asked;
  std::size_t bytes_in_use = 0;
};

Runtime& runtime() {
  static Runtime instance;
  return instance;
}

void finish_all_streams() {
  std::ranges::for_each(runtime().streams, cudaStreamSynchronize);
}

bool is_on_device(const void* memory, std::size_t bytes) {
  auto allocation = runtime().device_allocations.upper_bound(memory);
  if (allocation == runtime().device_allocations.begin()) {
    return false;
  }
  --allocation;
  return static_cast<const char*>(memory) + bytes <=
         static_cast<const char*>(allocation->first) + allocation->second;
}

void* allocate_dirty(std::size_t bytes) {
  return std::memset(std::malloc(bytes), 0xa5, bytes);
}

}  // namespace

Card& card() {
  static Card instance;
  return instance;
}

void enqueue(cudaStream_t stream, std::function<void()> work) {
  stream->queue.push_back(std::move(work));
}

cudaError_t allow_shared_bytes(const void* kernel, int bytes) {
  runtime().shared_bytes_asked[kernel] = bytes;
  return bytes <= card().shared_bytes_per_block ? cudaSuccess : cudaErrorInvalidValue;
}

bool shared_bytes_allowed(const void* kernel, std::size_t bytes) {
  return bytes <= std::max(std::size_t{48} << 10, runtime().shared_bytes_asked[kernel]);
}

}  // namespace simt

using simt::card;
using simt::runtime;

const char* cudaGetErrorString(cudaError_t status) {
  return status == cudaErrorMemoryAllocation ? "out of memory" : "invalid argument";
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  return device == 0 ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaGetDevice(int* device) {
  *device = 0;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*device*/) {
  switch (attribute) {
    case cudaDevAttrComputeCapabilityMajor:
      *value = 9;
      break;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin:
      *value = card().shared_bytes_per_block;
      break;
    case cudaDevAttrMultiProcessorCount:
      *value = card().multiprocessors;
      break;
  }
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  *total = card().memory_bytes;
  *free = *total - runtime().bytes_in_use;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  if (runtime().bytes_in_use + bytes > card().memory_bytes) {
    return cudaErrorMemoryAllocation;
  }
  *memory = simt::allocate_dirty(bytes);
  runtime().device_allocations[*memory] = bytes;
  runtime().bytes_in_use += bytes;
  return cudaSuccess;
}

cudaError_t cudaFree(void* memory) {
  runtime().bytes_in_use -= runtime().device_allocations.extract(memory).mapped();
  return cudaFreeHost(memory);
}

cudaError_t cudaMallocHost(void** memory, std::size_t bytes) {
  *memory = simt::allocate_dirty(bytes);
  return cudaSuccess;
}

cudaError_t cudaFreeHost(void* memory) {
  simt::finish_all_streams();
  std::free(memory);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  if (simt::is_on_device(to, bytes) == (kind == cudaMemcpyDeviceToHost) ||
      simt::is_on_device(from, bytes) == (kind == cudaMemcpyHostToDevice)) {
    return cudaErrorInvalidValue;
  }
  simt::enqueue(stream, [=] {
    std::memcpy(to, from, bytes);
    if (card().corrupts_results && kind == cudaMemcpyDeviceToHost) {
      *static_cast<std::byte*>(to) ^= std::byte{1};
    }
  });
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* memory, int byte, std::size_t bytes, cudaStream_t stream) {
  if (!simt::is_on_device(memory, bytes)) {
    return cudaErrorInvalidValue;
  }
  simt::enqueue(stream, [=] { std::memset(memory, byte, bytes); });
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  *stream = new CUstream_st;
  runtime().streams.insert(*stream);
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  cudaStreamSynchronize(stream);
  runtime().streams.erase(stream);
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  while (!stream->queue.empty()) {
    stream->run_next();
  }
  return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  simt::enqueue(stream, [as_recorded = *event] { as_recorded.wait(); });
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  *event = new CUevent_st;
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  *event = {.stream = stream, .passed = std::make_shared<bool>(false)};
  simt::enqueue(stream, [passed = event->passed] { *passed = true; });
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  event->wait();
  return cudaSuccess;
}
// NOLINTEND(readability-identifier-naming)
