#pragma once

#include <cuda_runtime.h>

#include <array>
#include <numeric>

// NOLINTBEGIN(readability-identifier-naming): CUB's names.
namespace cub {

enum BlockScanAlgorithm : std::uint8_t { BLOCK_SCAN_WARP_SCANS };

/// Like CUB's, this still reads its storage on return, so reuse needs a barrier.
template <class T, unsigned Threads, BlockScanAlgorithm>
class BlockScan {
 public:
  struct TempStorage {
    std::array<T, Threads> sums;
  };

  explicit BlockScan(TempStorage& storage) : sums_(storage.sums) {}

  void ExclusiveSum(T value, T& before, T& total) {
    sums_[threadIdx.x] = value;
    __syncthreads();
    if (threadIdx.x == 0) {
      std::inclusive_scan(sums_.begin(), sums_.end(), sums_.begin());
    }
    __syncthreads();
    before = threadIdx.x == 0 ? T{} : sums_[threadIdx.x - 1];
    total = sums_.back();
  }

 private:
  std::array<T, Threads>& sums_;
};

}  // namespace cub
// NOLINTEND(readability-identifier-naming)
