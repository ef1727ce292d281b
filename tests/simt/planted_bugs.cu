// Tests of the emulator itself: one small kernel, run with each of several planted bugs that the
// emulator or a sanitizer must catch. With "none" it must run clean and give the right sum.

#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <string_view>
#include <vector>

#include "cuda/runtime.cuh"

namespace cityties::cuda {
namespace {

constexpr std::uint32_t threads = 64;
constexpr std::uint32_t blocks = 3;
constexpr std::uint32_t count = threads * blocks;

/// Each block reverses its values in shared memory and adds them to the total.
__global__ void sum_kernel(std::string_view bug, const std::uint32_t* values,
                           std::uint32_t* total) {
  auto* shared = shared_memory<std::uint32_t>();
  std::uint32_t& block_sum = shared[threads];
  const std::uint32_t index = blockIdx.x * threads + threadIdx.x;
  shared[threadIdx.x] = values[bug == "global-overrun" ? index + 1 : index];
  if (threadIdx.x == 0 && bug != "uninitialised-shared") {
    block_sum = 0;
  }
  if (threadIdx.x == 0 && bug == "shared-overrun") {
    shared[threads + 1] = 0;
  }
  if (bug == "early-exit" && threadIdx.x == 7) {
    return;
  }
  if (bug != "missing-barrier") {
    __syncthreads();
  }
  const std::uint32_t value = shared[threads - 1 - threadIdx.x];
  if (bug == "race-in-block") {
    block_sum += value;
  } else {
    atomicAdd(&block_sum, value);
  }
  __syncthreads();
  if (threadIdx.x == 0 && bug == "race-between-blocks") {
    *total += block_sum;
  } else if (threadIdx.x == 0) {
    atomicAdd(total, block_sum);
  }
}

bool sum_is_right(std::string_view bug) {
  const Stream stream;
  const Stream other_stream;
  std::vector<std::uint32_t> host(count);
  std::iota(host.begin(), host.end(), 1);
  const DeviceArray values(host, stream);
  const DeviceArray total(std::vector<std::uint32_t>{0}, stream);
  launch(sum_kernel, {blocks, threads, (threads + 1) * sizeof(std::uint32_t)}, stream, bug,
         values.data(), total.data());
  std::uint32_t sum = 0;
  total.download({&sum, 1}, bug == "missing-wait" ? other_stream : stream);
  return sum == count * (count + 1) / 2;
}

}  // namespace
}  // namespace cityties::cuda

int main(int argc, char** argv) {
  const bool right = argc == 2 && cityties::cuda::sum_is_right(argv[1]);
  std::puts(right ? "right sum" : "wrong sum");
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
