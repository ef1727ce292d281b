// Fits bootstrap resamples on the GPU. It draws how often each city is counted, multiplies those
// counts by a table of the cities' data with cuBLAS, and takes each resample's best budget.

#include <algorithm>
#include <vector>

#include "common/bootstrap.hpp"
#include "cuda/blas.cuh"
#include "cuda/gpu.hpp"

namespace cityties::cuda {
namespace {

constexpr std::uint32_t bootstrap_threads = block_size(256);

/// A row of the table, and so of the product, is x, x^2 and xy at each budget, then y and y^2.
struct DeviceBootstrap {
  std::uint32_t cities;
  std::uint32_t budgets;
  bool unit_slope;
  std::uint64_t seed;
  Range resamples;
  /// The counts are indexed [resample][city], and their products [resample][entry in a row of the
  /// table].
  double* counts;
  double* sums;

  [[nodiscard]] CITYTIES_SHARED std::uint32_t width() const { return 3 * budgets + 2; }
};

/// Each thread makes four draws. The counts are whole, so the order of the additions does not
/// matter.
__global__ void __launch_bounds__(bootstrap_threads) counts_kernel(const DeviceBootstrap job) {
  const std::uint32_t quads = (job.cities + 3) / 4;
  const std::size_t index = std::size_t{blockIdx.x} * bootstrap_threads + threadIdx.x;
  if (const std::size_t row = index / quads; row < job.resamples.size()) {
    draw_cities(job.seed, job.resamples.begin + row, index % quads, job.cities,
                [&](std::uint32_t city) { atomicAdd(job.counts + row * job.cities + city, 1.0); });
  }
}

/// Each warp takes one resample, and its lanes share out the budgets. No shared memory is used.
__global__ void __launch_bounds__(bootstrap_threads)
    choose_kernel(const DeviceBootstrap job, ResampleFit* fits) {
  const std::uint32_t lane = threadIdx.x % warp_lanes;
  const std::size_t row = (std::size_t{blockIdx.x} * bootstrap_threads + threadIdx.x) / warp_lanes;
  if (row >= job.resamples.size()) {
    return;
  }
  std::uint32_t distinct = 0;
  for (std::uint32_t first = 0; first < job.cities; first += warp_lanes) {
    const std::uint32_t city = first + lane;
    distinct += __popc(
        __ballot_sync(all_lanes, city < job.cities && job.counts[row * job.cities + city] > 0));
  }
  const double* sums = job.sums + row * job.width();
  const IndicatorSums indicator{1.0 * job.cities, sums[3 * job.budgets], sums[3 * job.budgets + 1]};
  if (is_degenerate(distinct, indicator)) {
    if (lane == 0) {
      fits[row] = {no_budget, 0, 0};
    }
    return;
  }

  const auto line_at = [&](std::uint32_t budget) {
    return fit_line({sums[budget], sums[job.budgets + budget], sums[2 * job.budgets + budget]},
                    indicator, job.unit_slope);
  };
  double highest = -1e300;
  for (std::uint32_t budget = lane; budget < job.budgets; budget += warp_lanes) {
    highest = max(highest, line_at(budget).r2);
  }
  const double own_highest = highest;
  for (std::uint32_t distance = warp_lanes / 2; distance > 0; distance /= 2) {
    highest = max(highest, __shfl_sync(all_lanes, highest, lane ^ distance));
  }
  std::uint32_t first_best = no_budget;
  if (own_highest >= highest - r2_tolerance) {
    for (first_best = lane; line_at(first_best).r2 < highest - r2_tolerance;) {
      first_best += warp_lanes;
    }
  }
  if (__reduce_min_sync(all_lanes, first_best) == first_best) {
    const Line line = line_at(first_best);
    fits[row] = {first_best, static_cast<float>(line.slope), line.r2};
  }
}

std::vector<double> table_of(const BootstrapJob& job) {
  std::vector<double> table;
  for (std::size_t city = 0; city < job.cities; ++city) {
    const std::span ties(&job.x[city * job.budgets], job.budgets);
    const double y = job.y[city];
    std::ranges::copy(ties, std::back_inserter(table));
    std::ranges::transform(ties, std::back_inserter(table), [](double x) { return x * x; });
    std::ranges::transform(ties, std::back_inserter(table), [y](double x) { return x * y; });
    table.insert(table.end(), {y, y * y});
  }
  return table;
}

class DeviceBootstrapper final : public Bootstrapper {
 public:
  explicit DeviceBootstrapper(const BootstrapJob& job)
      : job_(job), blas_(stream_), table_(table_of(job), stream_) {
    const std::size_t bytes = std::min(free_device_bytes() / 4, std::size_t{512} << 20);
    batch_ = std::max<std::size_t>(
        1, bytes / (sizeof(double) * (job.cities + table_.size() / job.cities)));
  }

  void fit(std::uint32_t first, std::span<ResampleFit> fits) override {
    const std::size_t rows = std::min(batch_, fits.size());
    counts_.reserve(rows * job_.cities);
    sums_.reserve(rows * (table_.size() / job_.cities));
    fits_.reserve(fits.size());
    for (std::size_t done = 0; done < fits.size(); done += rows) {
      const auto begin = static_cast<std::uint32_t>(first + done);
      const auto count = static_cast<std::uint32_t>(std::min(rows, fits.size() - done));
      const DeviceBootstrap job{job_.cities, job_.budgets,           job_.unit_slope,
                                job_.seed,   {begin, begin + count}, counts_.data(),
                                sums_.data()};
      counts_.fill_bytes(0, stream_);
      launch(counts_kernel,
             {divide_up(count * divide_up(job.cities, 4), bootstrap_threads), bootstrap_threads},
             stream_, job);
      blas_.multiply(job.counts, table_.data(), job.sums, count, job.cities, job.width());
      launch(choose_kernel,
             {divide_up(std::size_t{count} * warp_lanes, bootstrap_threads), bootstrap_threads},
             stream_, job, fits_.data() + done);
    }
    fits_.download(fits, stream_);
  }

 private:
  const BootstrapJob& job_;
  Stream stream_;
  Blas blas_;
  DeviceArray<double> table_;
  std::size_t batch_ = 0;
  DeviceArray<double> counts_;
  DeviceArray<double> sums_;
  DeviceArray<ResampleFit> fits_;
};

}  // namespace

std::unique_ptr<Bootstrapper> make_bootstrapper(const BootstrapJob& job) {
  return std::make_unique<DeviceBootstrapper>(job);
}

}  // namespace cityties::cuda
