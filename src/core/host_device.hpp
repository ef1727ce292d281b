#pragma once

#include <cstdint>
#include <cstring>

/// Marks code that the CPU and CUDA kernels share. It uses only correctly rounded operations and
/// explicit fma, and both compilers have contraction off, so both devices get the same bits.
#ifdef __CUDACC__
#define CITYTIES_SHARED __host__ __device__ __forceinline__
#else
#define CITYTIES_SHARED [[gnu::always_inline]] inline
#endif

namespace cityties {

/// Does what std::bit_cast does, which device code cannot call.
template <class To, class From>
CITYTIES_SHARED To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof(To));
  return to;
}

/// The indices from `begin` up to but not including `end`.
struct Range {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  [[nodiscard]] CITYTIES_SHARED std::uint32_t size() const { return end - begin; }
  [[nodiscard]] CITYTIES_SHARED bool contains(std::uint32_t index) const {
    return index >= begin && index < end;
  }
};

/// Returns the first of `count` indices for which `before` is false, by bisection. It must be true
/// for all earlier indices and false for all later ones.
template <class Predicate>
CITYTIES_SHARED std::uint32_t partition_point(std::uint32_t count, Predicate before) {
  std::uint32_t low = 0;
  std::uint32_t high = count;
  while (low < high) {
    const std::uint32_t middle = low + (high - low) / 2;
    if (before(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

}  // namespace cityties
