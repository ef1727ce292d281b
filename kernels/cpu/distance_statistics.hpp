#pragma once

#include <cstdint>
#include <vector>

#include "common/smacof.hpp"

namespace cityties::cpu {

/// An entry may differ from its mirror image by this share, since matrices made by a matrix product
/// are not exactly symmetric.
inline constexpr double mirror_tolerance = 1e-4;

/// Statistics of one row of a distance matrix, leaving out its diagonal entry.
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
