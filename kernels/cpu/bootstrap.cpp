// Fits bootstrap resamples on the CPU. The counts form a sparse matrix, as a resample leaves out
// 37% of the cities. The product is taken a panel of budgets at a time. A panel stays in the
// first-level cache while a block of resamples passes over it, and its sums go from registers
// straight to R^2.

#include "cpu/bootstrap.hpp"

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <array>
#include <vector>

#include "core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/bootstrap.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cityties::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<double, 8>;
using Vector = hn::Vec<Tag>;

/// A panel is four vectors wide, so that its three sums fill twelve registers.
constexpr std::size_t panel_vectors = 4;
constexpr std::size_t most_panel_budgets = panel_vectors * 8;
constexpr std::size_t block_resamples = 32;

struct Drawn {
  double count;
  double count_times_y;
  std::size_t city;
};

/// The cities of one resample. Only the first `distinct` entries are in use.
struct Resample {
  std::vector<Drawn> drawn;
  std::uint32_t distinct = 0;
  IndicatorSums indicator{};
};

/// Buffers that a thread reuses from one block of resamples to the next.
struct Workspace {
  std::vector<std::uint32_t> counts;
  std::array<Resample, block_resamples> block;
  /// Each fit's R^2, indexed [resample][budget].
  std::vector<double> r2;
};

/// The regression's sums for as many budgets as fit in one vector.
struct VectorSums {
  HWY_INLINE VectorSums() : x(hn::Zero(Tag())), xx(x), xy(x) {}

  HWY_INLINE void add(const double* values, Vector count, Vector count_times_y) {
    const Vector value = hn::Load(Tag(), values);
    x = hn::MulAdd(count, value, x);
    xx = hn::MulAdd(count, hn::Load(Tag(), values + hn::Lanes(Tag())), xx);
    xy = hn::MulAdd(count_times_y, value, xy);
  }

  HWY_INLINE void store(std::array<std::array<double, most_panel_budgets>, 3>& sums,
                        std::size_t index) const {
    const std::size_t offset = index * hn::Lanes(Tag());
    hn::StoreU(x, Tag(), &sums[0][offset]);
    hn::StoreU(xx, Tag(), &sums[1][offset]);
    hn::StoreU(xy, Tag(), &sums[2][offset]);
  }

  Vector x;
  Vector xx;
  Vector xy;
};

class VectorBootstrapper final : public Bootstrapper {
 public:
  VectorBootstrapper(const BootstrapJob& job, int threads)
      : job_(job),
        threads_(threads),
        panel_budgets_(panel_vectors * hn::Lanes(Tag())),
        padded_budgets_((job.budgets + panel_budgets_ - 1) / panel_budgets_ * panel_budgets_),
        table_(2 * padded_budgets_ * job.cities) {
    const std::size_t lanes = hn::Lanes(Tag());
    for (std::size_t city = 0; city < job.cities; ++city) {
      for (std::size_t budget = 0; budget < job.budgets; ++budget) {
        const std::size_t within = budget % panel_budgets_;
        double* entry = &table_[2 * ((budget - within) * job.cities + city * panel_budgets_) +
                                2 * within - within % lanes];
        entry[0] = job.x[city * job.budgets + budget];
        entry[lanes] = entry[0] * entry[0];
      }
    }
  }

  void fit(std::uint32_t first, std::span<ResampleFit> fits) override {
    std::vector<Workspace> workspaces(threads_);
    parallel_chunks(threads_, fits.size(), block_resamples,
                    [&](std::size_t begin, std::size_t end, std::size_t thread) {
                      fit_block(first + begin, fits.subspan(begin, end - begin),
                                workspaces[thread]);
                    });
  }

 private:
  void draw_resample(std::uint32_t index, std::vector<std::uint32_t>& counts,
                     Resample& resample) const {
    std::ranges::fill(counts, 0);
    for (std::uint32_t quad = 0; 4 * quad < job_.cities; ++quad) {
      draw_cities(job_.seed, index, quad, job_.cities, [&](std::uint32_t city) { ++counts[city]; });
    }
    resample.drawn.resize(job_.cities + 1);
    std::uint32_t distinct = 0;
    IndicatorSums sums{.count = 1.0 * job_.cities, .y = 0, .yy = 0};
    for (std::size_t city = 0; city < job_.cities; ++city) {
      const double weighted = counts[city] * job_.y[city];
      resample.drawn[distinct] = {1.0 * counts[city], weighted, city};
      distinct += counts[city] > 0 ? 1 : 0;
      sums.y += weighted;
      sums.yy += weighted * job_.y[city];
    }
    resample.distinct = distinct;
    resample.indicator = sums;
  }

  template <bool UnitSlope>
  void fit_panel(const double* panel, const Resample& resample, double* HWY_RESTRICT r2) const {
    const std::size_t lanes = hn::Lanes(Tag());
    VectorSums first;
    VectorSums second;
    VectorSums third;
    VectorSums fourth;
    for (const Drawn& drawn : std::span(resample.drawn).first(resample.distinct)) {
      const double* values = panel + 2 * panel_vectors * lanes * drawn.city;
      const Vector count = hn::Set(Tag(), drawn.count);
      const Vector count_times_y = hn::Set(Tag(), drawn.count_times_y);
      first.add(values, count, count_times_y);
      second.add(values + 2 * lanes, count, count_times_y);
      third.add(values + 4 * lanes, count, count_times_y);
      fourth.add(values + 6 * lanes, count, count_times_y);
    }
    std::array<std::array<double, most_panel_budgets>, 3> sums;
    first.store(sums, 0);
    second.store(sums, 1);
    third.store(sums, 2);
    fourth.store(sums, 3);
    const IndicatorSums indicator = resample.indicator;
    const double inverse_count = 1 / indicator.count;
    const double inverse_spread = 1 / indicator.spread();
    for (std::size_t i = 0; i < panel_vectors * lanes; ++i) {
      r2[i] = fit_line<UnitSlope>({sums[0][i], sums[1][i], sums[2][i]}, indicator.y, inverse_count,
                                  inverse_spread)
                  .r2;
    }
  }

  [[nodiscard]] ResampleFit choose(const Resample& resample, std::span<const double> r2) const {
    if (is_degenerate(resample.distinct, resample.indicator)) {
      return {no_budget, 0, 0};
    }
    const Vector first = hn::Set(Tag(), r2[0]);
    Vector highest = first;
    for (std::size_t i = 0; i < r2.size(); i += hn::Lanes(Tag())) {
      highest = hn::Max(highest, hn::LoadNOr(first, Tag(), &r2[i], r2.size() - i));
    }
    const double enough = hn::ReduceMax(Tag(), highest) - r2_tolerance;
    const std::size_t best =
        std::ranges::find_if(r2, [&](double value) { return value >= enough; }) - r2.begin();
    TieSums sums{};
    for (const Drawn& drawn : std::span(resample.drawn).first(resample.distinct)) {
      const double x = job_.x[drawn.city * job_.budgets + best];
      sums = {sums.x + drawn.count * x, sums.xx + drawn.count * x * x,
              sums.xy + drawn.count_times_y * x};
    }
    const double slope = fit_line(sums, resample.indicator, job_.unit_slope).slope;
    return {static_cast<std::uint32_t>(best), static_cast<float>(slope), r2[best]};
  }

  void fit_block(std::uint32_t first, std::span<ResampleFit> fits, Workspace& workspace) const {
    auto& [counts, block, r2] = workspace;
    counts.resize(job_.cities);
    r2.resize(block_resamples * padded_budgets_);
    for (std::uint32_t i = 0; i < fits.size(); ++i) {
      draw_resample(first + i, counts, block[i]);
    }
    for (std::size_t budget = 0; budget < job_.budgets; budget += panel_budgets_) {
      const double* panel = &table_[2 * budget * job_.cities];
      for (std::size_t i = 0; i < fits.size(); ++i) {
        if (job_.unit_slope) {
          fit_panel<true>(panel, block[i], &r2[i * padded_budgets_ + budget]);
        } else {
          fit_panel<false>(panel, block[i], &r2[i * padded_budgets_ + budget]);
        }
      }
    }
    for (std::size_t i = 0; i < fits.size(); ++i) {
      fits[i] = choose(block[i], std::span(r2).subspan(i * padded_budgets_, job_.budgets));
    }
  }

  const BootstrapJob& job_;
  int threads_;
  std::size_t panel_budgets_;
  std::size_t padded_budgets_;
  /// The cities' data, indexed [panel][city][vector][x or x^2][lane].
  hwy::AlignedVector<double> table_;
};

std::unique_ptr<Bootstrapper> make_bootstrapper(const BootstrapJob& job, int threads) {
  return std::make_unique<VectorBootstrapper>(job, threads);
}

}  // namespace
}  // namespace cityties::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cityties::cpu {

HWY_EXPORT(make_bootstrapper);

std::unique_ptr<Bootstrapper> make_bootstrapper(const BootstrapJob& job, int threads) {
  return HWY_DYNAMIC_DISPATCH(make_bootstrapper)(job, threads);
}

}  // namespace cityties::cpu
#endif
