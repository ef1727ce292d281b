// Fits mixtures on the CPU. Each lane of a vector runs a fit of its own, and takes the next as soon
// as that one converges.

#include "cpu/mixture.hpp"

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <span>

#include "core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/mixture.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cityties::cpu::HWY_NAMESPACE {
namespace {

constexpr std::size_t lanes = HWY_LANES(double);

/// The compiler's own vector type has the arithmetic operators that the shared formula uses, also
/// with scalars.
using Vector [[gnu::vector_size(lanes * sizeof(double))]] = double;

template <std::uint32_t Components>
class Lanes {
 public:
  Lanes(const MixtureJob& job, std::atomic<std::size_t>& next, std::span<Poissons<double>> fits)
      : job_(job), next_(next), fits_(fits), storage_(job.lengths * lanes) {}

  void run() {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      refill(lane);
    }
    for (std::uint32_t longest = std::ranges::max(longest_); longest > 0;) {
      Vector gain;
      improve(current_, reinterpret_cast<const Vector*>(storage_.data()), longest, gain);
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        if (longest_[lane] > 0 &&
            (++iterations_[lane] == most_mixture_iterations || gain[lane] <= settled_gain)) {
          keep(lane);
          refill(lane);
          longest = std::ranges::max(longest_);
        }
      }
    }
  }

 private:
  void keep(std::size_t lane) {
    for (std::uint32_t j = 0; j < Components; ++j) {
      fits_[index_[lane]].weight[j] = current_.weight[j][lane];
      fits_[index_[lane]].mean[j] = current_.mean[j][lane];
    }
  }

  /// Gives a lane its next fit. If none is left, the lane repeats the last fit and its result is
  /// ignored.
  void refill(std::size_t lane) {
    const std::size_t taken = next_++;
    index_[lane] = std::min(taken, job_.fits() - 1);
    const std::size_t station = index_[lane] / job_.starts.size();
    const Poissons<double>& start = job_.starts[index_[lane] % job_.starts.size()];
    iterations_[lane] = 0;
    longest_[lane] = taken < job_.fits() ? job_.longest[station] : 0;
    for (std::uint32_t j = 0; j < Components; ++j) {
      current_.weight[j][lane] = start.weight[j];
      current_.mean[j][lane] = start.mean[j];
    }
    for (std::size_t bin = 0; bin < job_.lengths; ++bin) {
      storage_[bin * lanes + lane] = job_.shares[station * job_.lengths + bin];
    }
  }

  Poissons<Vector, Components> current_{};
  const MixtureJob& job_;
  std::atomic<std::size_t>& next_;
  std::span<Poissons<double>> fits_;
  /// The histogram that each lane is fitting, indexed [length - 1][lane].
  hwy::AlignedVector<double> storage_;
  std::array<std::size_t, lanes> index_{};
  std::array<std::uint32_t, lanes> iterations_{};
  std::array<std::uint32_t, lanes> longest_{};
};

std::vector<Poissons<double>> fit_mixtures(const MixtureJob& job, int threads) {
  std::vector<Poissons<double>> fits(job.fits());
  std::atomic<std::size_t> next = 0;
  parallel_for(threads, threads, [&](std::size_t /*index*/, std::size_t /*thread*/) {
    with_components(job.components,
                    [&](auto components) { Lanes<components()>(job, next, fits).run(); });
  });
  return fits;
}

}  // namespace
}  // namespace cityties::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cityties::cpu {

HWY_EXPORT(fit_mixtures);

std::vector<Poissons<double>> fit_mixtures(const MixtureJob& job, int threads) {
  return HWY_DYNAMIC_DISPATCH(fit_mixtures)(job, threads);
}

}  // namespace cityties::cpu
#endif
