#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming): CUB's names.
namespace cub {

template <class T>
struct DoubleBuffer {
  DoubleBuffer(T* current, T* alternate) : buffers{current, alternate} {}

  [[nodiscard]] T* Current() const { return buffers[selector]; }
  [[nodiscard]] T* Alternate() const { return buffers[1 - selector]; }

  std::array<T*, 2> buffers;
  int selector = 0;
};

struct DeviceSegmentedRadixSort {
  /// Stable, on the stated bits only, and into the other buffer.
  template <class Key, class Value>
  static cudaError_t SortPairs(const void* storage, std::size_t& storage_bytes,
                               DoubleBuffer<Key>& keys, DoubleBuffer<Value>& values, int items,
                               int segments, const int* begins, const int* ends, int begin_bit,
                               int end_bit, cudaStream_t stream) {
    if (storage == nullptr) {
      storage_bytes = 1;
      return cudaSuccess;
    }
    simt::enqueue(stream, [=] {
      const auto digits = [&](int i) {
        const int unused_bits = 8 * static_cast<int>(sizeof(Key)) - end_bit;
        return static_cast<Key>(keys.Current()[i] << unused_bits) >> (unused_bits + begin_bit);
      };
      for (int segment = 0; segment < segments; ++segment) {
        if (ends[segment] > items) {
          simt::fail("a segment ends past the items to sort");
        }
        std::vector<int> order(ends[segment] - begins[segment]);
        std::iota(order.begin(), order.end(), begins[segment]);
        std::ranges::stable_sort(order, {}, digits);
        for (std::size_t i = 0; i < order.size(); ++i) {
          keys.Alternate()[begins[segment] + i] = keys.Current()[order[i]];
          values.Alternate()[begins[segment] + i] = values.Current()[order[i]];
        }
      }
    });
    keys.selector = 1 - keys.selector;
    values.selector = 1 - values.selector;
    return cudaSuccess;
  }
};

}  // namespace cub
// NOLINTEND(readability-identifier-naming)
