// Sums over the pairs of a dense matrix for SMACOF. Each pair is read once, from the lower
// triangle, and adds to both its points. The rows are cut into stripes with sums of their own,
// which are added up in a fixed order. Within a stripe the columns go a tile at a time, so that
// their coordinates and sums stay in the first-level cache.

#include "cpu/pair_sums.hpp"

#include <hwy/aligned_allocator.h>
#include <hwy/cache_control.h>

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <vector>

#include "core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/dense_pair_sums.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cityties::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Real>
using Tag = hn::CappedTag<Real, 64 / sizeof(Real)>;

template <class Real>
constexpr std::size_t lanes = hn::MaxLanes(Tag<Real>());

/// Values are packed as [vector of points][dimension][lane].
template <class Real>
constexpr std::size_t packed_at(std::size_t point, std::size_t dimension, std::size_t width) {
  return (point / lanes<Real> * width + dimension) * lanes<Real> + point % lanes<Real>;
}

template <class Real>
struct Stripe {
  DensePairs<Real> pairs;
  std::size_t points;
  Range rows;
  const Real* values;
  Real* sums;
};

/// Accumulates the sums of one row, taking a vector of columns at a time.
template <class Real, std::uint32_t Width, PairSum Kind>
class RowSums {
 public:
  using Vector = hn::Vec<Tag<Real>>;

  HWY_INLINE RowSums(const Real* values, std::size_t row) : stress_(hn::Zero(tag_)) {
#pragma GCC unroll 16
    for (std::size_t k = 0; k < Width; ++k) {
      own_[k] = hn::Set(tag_, values[packed_at<Real>(row, k, Width)]);
      sums_[k] = hn::Zero(tag_);
    }
  }

  /// Returns the factor by which each pair's terms are multiplied.
  HWY_INLINE Vector weigh(Vector given, Vector weight, const Real* HWY_RESTRICT values) {
    const auto is_known = hn::Lt(given, hn::Set(tag_, std::numeric_limits<Real>::infinity()));
    if constexpr (Kind != PairSum::negative_gradient) {
      return hn::IfThenElseZero(is_known, Kind == PairSum::squares ? given * given : weight);
    }
    Vector square = hn::Zero(tag_);
#pragma GCC unroll 16
    for (std::size_t k = 0; k < Width; ++k) {
      const Vector apart = own_[k] - hn::Load(tag_, values + k * lanes<Real>);
      square = hn::MulAdd(apart, apart, square);
    }
    const Vector actual = hn::Sqrt(square);
    const Vector shortfall = hn::IfThenElseZero(is_known, given) - actual;
    const Vector weighted = hn::IfThenElseZero(is_known, weight) * shortfall;
    stress_ = hn::MulAdd(weighted, shortfall, stress_);
    return hn::IfThenElseZero(hn::Gt(square, hn::Zero(tag_)), weighted / actual);
  }

  HWY_INLINE void add(Vector factor, const Real* HWY_RESTRICT values, Real* HWY_RESTRICT sums) {
#pragma GCC unroll 16
    for (std::size_t k = 0; k < Width; ++k) {
      const Vector other = hn::Load(tag_, values + k * lanes<Real>);
      const Vector term = Kind == PairSum::squares ? other : own_[k] - other;
      sums_[k] = hn::MulAdd(factor, term, sums_[k]);
      const Vector before = hn::Load(tag_, sums + k * lanes<Real>);
      hn::Store(Kind == PairSum::squares ? hn::MulAdd(factor, own_[k], before)
                                         : hn::NegMulAdd(factor, term, before),
                tag_, sums + k * lanes<Real>);
    }
  }

  /// Adds the row's sums to `sums`, and returns its part of the stress.
  HWY_INLINE double finish(Real* sums, std::size_t row) const {
#pragma GCC unroll 16
    for (std::size_t k = 0; k < Width; ++k) {
      sums[packed_at<Real>(row, k, Width)] += hn::ReduceSum(tag_, sums_[k]);
    }
    return hn::ReduceSum(tag_, stress_);
  }

 private:
  Tag<Real> tag_;
  Vector own_[Width];
  Vector sums_[Width];
  Vector stress_;
};

template <class Real, std::uint32_t Width, PairSum Kind>
double add_stripe(const Stripe<Real> stripe) {
  constexpr std::size_t tile_bytes = 24 << 10;
  constexpr std::size_t step = lanes<Real>;
  constexpr std::size_t tile = tile_bytes / (2 * Width * sizeof(Real)) / step * step;
  const Tag<Real> tag;
  const auto one = hn::Set(tag, 1);
  const auto unknown = hn::Set(tag, std::numeric_limits<Real>::infinity());
  const bool weighted = stripe.pairs.weights != nullptr && Kind != PairSum::squares;
  // A factor is used several vectors after its computation starts, so that nothing waits for its
  // square root and division.
  constexpr std::size_t lag = 6 * step;
  HWY_ALIGN std::array<Real, tile> factors;
  double stress = 0;
  for (std::size_t first = 0; first < stripe.rows.end; first += tile) {
    for (std::size_t row = std::max<std::size_t>(stripe.rows.begin, first + 1);
         row < stripe.rows.end; ++row) {
      const Real* given = stripe.pairs.distances + row * stripe.points;
      const Real* weights = weighted ? stripe.pairs.weights + row * stripe.points : nullptr;
      const std::size_t to_next_row = row + 1 < stripe.points ? stripe.points : 0;
      const std::size_t end = std::min(row, first + tile);
      RowSums<Real, Width, Kind> sums(stripe.values, row);
      const auto add = [&](std::size_t column) HWY_ATTR {
        sums.add(hn::Load(tag, &factors[column - first]), stripe.values + column * Width,
                 stripe.sums + column * Width);
      };
      std::size_t column = first;
      std::size_t added = first;
      for (; column + step <= end; column += step) {
        hwy::Prefetch(given + to_next_row + column);
        hn::Store(sums.weigh(hn::LoadU(tag, given + column),
                             weighted ? hn::LoadU(tag, weights + column) : one,
                             stripe.values + column * Width),
                  tag, &factors[column - first]);
        if (column >= first + lag) {
          add(added);
          added += step;
        }
      }
      if (const std::size_t rest = end - column; rest > 0) {
        hn::Store(sums.weigh(hn::LoadNOr(unknown, tag, given + column, rest),
                             weighted ? hn::LoadN(tag, weights + column, rest) : one,
                             stripe.values + column * Width),
                  tag, &factors[column - first]);
      }
      for (; added < end; added += step) {
        add(added);
      }
      stress += sums.finish(stripe.sums, row);
    }
  }
  return stress;
}

template <class Real>
class DenseSummer final : public PairSummer {
 public:
  DenseSummer(const SmacofJob& job, DensePairs<Real> pairs, int threads)
      : job_(job),
        pairs_(pairs),
        threads_(threads),
        width_(with_width(job.dimensions, [](auto width) { return width(); })),
        values_(packed_size(job.points)) {
    // The stripes are cut so that each has the same number of pairs.
    const std::uint32_t count = std::clamp<std::uint32_t>(job.points / 128, 1, 256);
    for (std::uint32_t stripe = 1; stripe <= count; ++stripe) {
      const auto end = static_cast<std::uint32_t>(job.points * std::sqrt(1.0 * stripe / count));
      rows_.push_back({rows_.empty() ? 0 : rows_.back().end, end});
      stripe_sums_.emplace_back(packed_size(end));
    }
    stresses_.resize(count);
  }

  double sum(PairSum kind, std::span<const double> values, std::span<double> sums) override {
    for (std::size_t k = 0; k < job_.dimensions; ++k) {
      for (std::size_t point = 0; point < job_.points; ++point) {
        values_[packed_at<Real>(point, k, width_)] =
            static_cast<Real>(values[k * job_.points + point]);
      }
    }
    const auto add = with_sum(kind, [&](auto sum) {
      return with_width(job_.dimensions, [](auto width) {
        return &add_stripe<Real, width(), decltype(sum)::value>;
      });
    });
    parallel_for(threads_, rows_.size(), [&](std::size_t stripe, std::size_t /*thread*/) {
      std::ranges::fill(stripe_sums_[stripe], 0);
      stresses_[stripe] =
          add({pairs_, job_.points, rows_[stripe], values_.data(), stripe_sums_[stripe].data()});
    });
    parallel_chunks(threads_, job_.points, chunk_points,
                    [&](std::size_t begin, std::size_t end, std::size_t /*thread*/) {
                      gather(begin, end, sums);
                    });
    return std::accumulate(stresses_.begin(), stresses_.end(), 0.0);
  }

 private:
  static constexpr std::size_t chunk_points = 256;

  [[nodiscard]] std::size_t packed_size(std::size_t points) const {
    return hwy::RoundUpTo(points, lanes<Real>) * width_;
  }

  void gather(std::size_t begin, std::size_t end, std::span<double> sums) const {
    std::vector<double> totals(packed_size(end - begin));
    for (const hwy::AlignedVector<Real>& part : stripe_sums_) {
      const std::size_t last = std::min(part.size(), packed_size(end));
      for (std::size_t at = begin * width_; at < last; ++at) {
        totals[at - begin * width_] += part[at];
      }
    }
    for (std::size_t k = 0; k < job_.dimensions; ++k) {
      for (std::size_t point = begin; point < end; ++point) {
        sums[k * job_.points + point] = totals[packed_at<Real>(point - begin, k, width_)];
      }
    }
  }

  const SmacofJob& job_;
  DensePairs<Real> pairs_;
  int threads_;
  std::size_t width_;
  hwy::AlignedVector<Real> values_;
  std::vector<Range> rows_;
  std::vector<hwy::AlignedVector<Real>> stripe_sums_;
  std::vector<double> stresses_;
};

std::unique_ptr<PairSummer> make_dense_summer(const SmacofJob& job, int threads) {
  if (const auto* single = std::get_if<DensePairs<float>>(&job.pairs)) {
    return std::make_unique<DenseSummer<float>>(job, *single, threads);
  }
  return std::make_unique<DenseSummer<double>>(job, std::get<DensePairs<double>>(job.pairs),
                                               threads);
}

}  // namespace
}  // namespace cityties::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cityties::cpu {

HWY_EXPORT(make_dense_summer);

std::unique_ptr<PairSummer> make_dense_summer(const SmacofJob& job, int threads) {
  return HWY_DYNAMIC_DISPATCH(make_dense_summer)(job, threads);
}

}  // namespace cityties::cpu
#endif
