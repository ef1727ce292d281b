#include "cpu/distance_statistics.hpp"

#include <hwy/cache_control.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "cityties/smacof.hpp"
#include "core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/distance_statistics.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cityties::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::uint32_t band_rows = 16;

template <class Real>
void scan_run(const Real* distances, const Real* weights, std::size_t count, RowStatistics& row) {
  const hn::ScalableTag<Real> tag;
  const auto zero = hn::Zero(tag);
  const auto infinity = hn::Set(tag, std::numeric_limits<Real>::infinity());
  const auto unknown = hn::Set(tag, std::numeric_limits<Real>::quiet_NaN());
  auto degree = zero;
  auto squares = zero;
  auto farthest = zero;
  auto suspect = hn::MaskFalse(tag);
  for (std::size_t at = 0; at < count; at += hn::Lanes(tag)) {
    const auto given = hn::LoadNOr(unknown, tag, distances + at, count - at);
    const auto weight = hn::IfThenZeroElse(
        hn::IsNaN(given),
        weights != nullptr ? hn::LoadN(tag, weights + at, count - at) : hn::Set(tag, 1));
    const auto is_weighted = hn::Gt(weight, zero);
    const auto counted = hn::IfThenElseZero(is_weighted, given);
    const auto too_large = hn::Or(hn::Ge(counted, hn::Set(tag, max_embedded_distance)),
                                  hn::Ge(weight, hn::Set(tag, max_pair_weight)));
    const auto negative = hn::Or(hn::Lt(given, zero), hn::Not(hn::Ge(weight, zero)));
    suspect = hn::Or(suspect, hn::Or(too_large, negative));
    row.known += hn::CountTrue(tag, hn::Lt(given, infinity));
    row.weighted += hn::CountTrue(tag, is_weighted);
    degree += weight;
    squares = hn::MulAdd(weight * counted, counted, squares);
    farthest = hn::Max(farthest, counted);
  }
  row.is_suspect = row.is_suspect || !hn::AllFalse(tag, suspect);
  row.degree += hn::ReduceSum(tag, degree);
  row.weighted_squares += hn::ReduceSum(tag, squares);
  row.farthest = std::max<double>(row.farthest, hn::ReduceMax(tag, farthest));
}

/// Compares a band of rows, as far as the diagonal, with the band of columns that mirrors it.
template <class Real>
void compare_mirror(const Real* matrix, std::size_t points, Range band, RowStatistics* rows) {
  for (std::size_t column = 0; column < band.end; ++column) {
    hwy::Prefetch(matrix + std::min(column + 8, points - 1) * points + band.begin);
    hwy::Prefetch(matrix + std::min(column + 8, points - 1) * points + band.end - 1);
    for (std::size_t row = band.begin; row < band.end; ++row) {
      const Real there = matrix[row * points + column];
      const Real back = matrix[column * points + row];
      if (same_bits<hwy::MakeUnsigned<Real>>(there) != same_bits<hwy::MakeUnsigned<Real>>(back) &&
          !(std::abs(there - back) < static_cast<Real>(mirror_tolerance / 2) * there)) {
        rows[row].is_suspect = true;
      }
    }
  }
}

template <class Real>
void scan_band(DensePairs<Real> pairs, std::size_t points, Range band, RowStatistics* rows) {
  for (std::size_t row = band.begin; row < band.end; ++row) {
    for (const auto& [first, count] :
         {std::pair{row * points, row}, std::pair{row * points + row + 1, points - row - 1}}) {
      scan_run(pairs.distances + first, pairs.weights ? pairs.weights + first : nullptr, count,
               rows[row]);
    }
  }
  compare_mirror(pairs.distances, points, band, rows);
  if (pairs.weights != nullptr) {
    compare_mirror(pairs.weights, points, band, rows);
  }
}

template <class Real>
std::vector<RowStatistics> distance_statistics(DensePairs<Real> pairs, std::uint32_t points,
                                               int threads) {
  std::vector<RowStatistics> rows(points);
  parallel_chunks(threads, points, band_rows,
                  [&](std::uint32_t begin, std::uint32_t end, std::size_t /*thread*/) {
                    scan_band(pairs, points, {begin, end}, rows.data());
                  });
  return rows;
}

}  // namespace
}  // namespace cityties::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cityties::cpu {

HWY_EXPORT_T(scan_singles, distance_statistics<float>);
HWY_EXPORT_T(scan_doubles, distance_statistics<double>);

std::vector<RowStatistics> distance_statistics(DensePairs<float> pairs, std::uint32_t points,
                                               int threads) {
  return HWY_DYNAMIC_DISPATCH_T(scan_singles)(pairs, points, threads);
}

std::vector<RowStatistics> distance_statistics(DensePairs<double> pairs, std::uint32_t points,
                                               int threads) {
  return HWY_DYNAMIC_DISPATCH_T(scan_doubles)(pairs, points, threads);
}

}  // namespace cityties::cpu
#endif
