#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cuda/runtime.cuh"

namespace cityties::cuda {

/// Keys with a 32-bit value each. Segment s runs from begins[s] up to ends[s].
template <class Key>
struct Segments {
  Key* keys;
  std::uint32_t* values;
  int* begins;
  int* ends;
};

/// Buffers for sorting many segments at once with CUB. Key is a 32- or 64-bit unsigned integer.
template <class Key>
class SegmentedSort {
 public:
  static constexpr std::size_t bytes_per_item = 2 * (sizeof(Key) + sizeof(std::uint32_t));

  /// Makes room for fewer than 2^31 items, and returns the buffers into which the caller writes
  /// them.
  Segments<Key> prepare(std::size_t items, std::size_t segments);

  /// Sorts by the keys' lowest bits, and returns where the result will be.
  Segments<Key> sort(int key_bits, const Stream& stream);

 private:
  std::array<DeviceArray<Key>, 2> keys_;
  std::array<DeviceArray<std::uint32_t>, 2> values_;
  DeviceArray<int> begins_;
  DeviceArray<int> ends_;
  DeviceArray<std::byte> storage_;
  int items_ = 0;
  int segments_ = 0;
};

}  // namespace cityties::cuda
