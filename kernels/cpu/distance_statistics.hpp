#pragma once

#include <cstdint>
#include <vector>

#include "common/smacof.hpp"

namespace cityties::cpu {

/// Matrices made by a matrix product are symmetric only to about this share.
inline constexpr double mirror_tolerance = 1e-4;

/// Of one row, without its diagonal.
struct RowStatistics {
  /// Whether a value may be out of range, or differ from its mirror image.
  bool is_suspect = false;
  std::uint32_t known = 0;
  std::uint32_t weighted = 0;
  double degree = 0;
  double weighted_squares = 0;
  double farthest = 0;
};

std::vector<RowStatistics> distance_statistics(DensePairs<float> pairs, std::uint32_t points,
                                               int threads);
std::vector<RowStatistics> distance_statistics(DensePairs<double> pairs, std::uint32_t points,
                                               int threads);

}  // namespace cityties::cpu
