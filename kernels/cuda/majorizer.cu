// Makes SMACOF's steps on the GPU, where the coordinates stay throughout. A step sends back only
// its stress and, if it is weighted, whether its conjugate gradients are done. An extrapolation
// sends back 81 inner products.

#include <algorithm>
#include <vector>

#include "common/smacof.hpp"
#include "core/vectors.hpp"
#include "cuda/blas.cuh"
#include "cuda/gpu.hpp"
#include "cuda/pair_sums.cuh"

namespace cityties::cuda {
namespace {

constexpr std::uint32_t most_axis_threads = block_size(1024);

__device__ __forceinline__ double warp_sum(double value) {
  for (std::uint32_t distance = warp_lanes / 2; distance > 0; distance /= 2) {
    value += __shfl_sync(all_lanes, value, threadIdx.x ^ distance);
  }
  return value;
}

/// In the kernels here a block owns one dimension's values, and shared memory holds one sum for
/// each warp.
struct Axis {
  std::uint32_t points;
  std::uint32_t threads;

  template <class Body>
  __device__ __forceinline__ void for_each(const Body& body) const {
#pragma unroll 4
    for (std::uint32_t point = threadIdx.x; point < points; point += threads) {
      body(std::size_t{blockIdx.x} * points + point, point);
    }
  }

  /// Sums a term over the points, and returns the same total in every thread. The first barrier
  /// lets all threads finish reading the previous sum, and the second makes this one visible.
  template <class Term>
  __device__ __forceinline__ double sum(const Term& term) const {
    double total = 0;
    for_each([&](std::size_t at, std::uint32_t point) { total += term(at, point); });
    total = warp_sum(total);
    double* of_warp = shared_memory<double>();
    __syncthreads();
    if (threadIdx.x % warp_lanes == 0) {
      of_warp[threadIdx.x / warp_lanes] = total;
    }
    __syncthreads();
    const std::uint32_t lane = threadIdx.x % warp_lanes;
    return warp_sum(lane < threads / warp_lanes ? of_warp[lane] : 0);
  }

  __device__ __forceinline__ double mean(const double* values) const {
    return sum([&](std::size_t at, std::uint32_t) { return values[at]; }) / points;
  }
};

__global__ void __launch_bounds__(most_axis_threads)
    stress_kernel(const Axis axis, const double* doubled_shares, double* stress) {
  const double total = axis.sum([&](std::size_t at, std::uint32_t) { return doubled_shares[at]; });
  if (threadIdx.x == 0) {
    *stress = total / 2;
  }
}

/// Centres and scales `source` into `move`, and adds it to the coordinates.
__global__ void __launch_bounds__(most_axis_threads)
    move_kernel(const Axis axis, const double* source, const double scale, double* move,
                const double* from, double* to) {
  const double mean = axis.mean(source);
  axis.for_each([&](std::size_t at, std::uint32_t) {
    move[at] = scale * (source[at] - mean);
    to[at] = from[at] + move[at];
  });
}

/// The state of conjugate gradients in one dimension, as sizes of its residual.
struct Search {
  double size;
  double limit;
};

struct Solve {
  const double* inverse_degrees;
  double* residual;
  double* direction;
  const double* product;
  double* x;
  Search* searches;
};

__global__ void __launch_bounds__(most_axis_threads)
    begin_solve_kernel(const Axis axis, const Solve solve, const double tolerance) {
  const double mean = axis.mean(solve.residual);
  const double size = axis.sum([&](std::size_t at, std::uint32_t point) {
    solve.x[at] = 0;
    solve.residual[at] -= mean;
    solve.direction[at] = solve.residual[at] * solve.inverse_degrees[point];
    return solve.residual[at] * solve.direction[at];
  });
  if (threadIdx.x == 0) {
    solve.searches[blockIdx.x] = {size, size * tolerance * tolerance};
  }
}

/// Makes one iteration of conjugate gradients, given V times the direction. The sums' barriers also
/// let every thread read the search's state before it is replaced.
__global__ void __launch_bounds__(most_axis_threads)
    iterate_kernel(const Axis axis, const Solve solve) {
  const Search search = solve.searches[blockIdx.x];
  if (search.size <= search.limit) {
    return;
  }
  const double curvature = axis.sum(
      [&](std::size_t at, std::uint32_t) { return solve.direction[at] * solve.product[at]; });
  const double share = curvature > 0 ? search.size / curvature : 0;
  const double size = axis.sum([&](std::size_t at, std::uint32_t point) {
    solve.x[at] += share * solve.direction[at];
    solve.residual[at] -= share * solve.product[at];
    return solve.residual[at] * solve.residual[at] * solve.inverse_degrees[point];
  });
  const double kept = size / search.size;
  axis.for_each([&](std::size_t at, std::uint32_t point) {
    solve.direction[at] =
        solve.residual[at] * solve.inverse_degrees[point] + kept * solve.direction[at];
  });
  if (threadIdx.x == 0) {
    solve.searches[blockIdx.x].size = curvature > 0 ? size : 0;
  }
}

class DeviceMajorizer final : public Majorizer {
 public:
  explicit DeviceMajorizer(const SmacofJob& job)
      : job_(job),
        axis_{job.points,
              static_cast<std::uint32_t>(std::min<std::size_t>(
                  divide_up(job.points, 4 * warp_lanes) * warp_lanes, most_axis_threads))},
        summer_(make_pair_summer(job, stream_)),
        current_(job.values()),
        previous_(job.values()),
        negative_gradient_(job.values() + job.points),
        steps_(kept_steps * job.values()),
        direction_(job.values()),
        product_(job.values() + job.points),
        inverse_degrees_(collect(job.degrees, [](double degree) { return 1 / degree; }), stream_),
        searches_(job.dimensions),
        scalars_(StepProducts().size()) {}

  void multiply_squares(std::span<const double> values, std::span<double> product) override {
    direction_.upload(values, stream_);
    summer_->sum(PairSum::squares, direction_.data(), product_.data());
    product_.download(product, stream_);
  }

  void load(std::span<const double> coordinates) override { current_.upload(coordinates, stream_); }

  void read(std::span<double> coordinates) override { current_.download(coordinates, stream_); }

  double measure() override {
    summer_->sum(PairSum::negative_gradient, current_.data(), negative_gradient_.data());
    launch(stress_kernel, grid(1), stream_, axis_, negative_gradient_.data() + job_.values(),
           scalars_.data());
    double stress = 0;
    scalars_.download({&stress, 1}, stream_);
    return stress;
  }

  void step(std::uint32_t slot) override {
    double* kept = steps_.data() + slot * job_.values();
    if (job_.degrees.empty()) {
      move(negative_gradient_.data(), 1.0 / job_.points, kept);
    } else {
      solve_into(kept);
      move(kept, 1, kept);
    }
  }

  StepProducts step_products() override {
    if (!blas_) {
      blas_ = std::make_unique<Blas>(stream_);
    }
    blas_->multiply_rows(steps_.data(), scalars_.data(), kept_steps, job_.values());
    StepProducts products;
    scalars_.download(products, stream_);
    return products;
  }

  void shift(const StepShares& shares) override {
    scalars_.upload(shares, stream_);
    blas_->multiply(scalars_.data(), steps_.data(), direction_.data(), 1, kept_steps,
                    job_.values());
    move(direction_.data(), 1, direction_.data());
  }

  void undo() override { std::swap(current_, previous_); }

 private:
  [[nodiscard]] Grid grid(std::size_t blocks) const {
    return {blocks, axis_.threads, axis_.threads / warp_lanes * sizeof(double)};
  }

  void move(const double* source, double scale, double* kept) {
    std::swap(current_, previous_);
    launch(move_kernel, grid(job_.dimensions), stream_, axis_, source, scale, kept,
           previous_.data(), current_.data());
  }

  void solve_into(double* x) {
    // A sparse iteration takes less time than asking the GPU whether it has converged, so several
    // run between checks.
    const std::uint32_t unwatched = std::holds_alternative<SparsePairs>(job_.pairs) ? 8 : 1;
    const Solve solve{
        inverse_degrees_.data(), negative_gradient_.data(), direction_.data(), product_.data(), x,
        searches_.data()};
    launch(begin_solve_kernel, grid(job_.dimensions), stream_, axis_, solve,
           job_.solve_tolerance());
    std::vector<Search> searches(job_.dimensions);
    for (std::uint32_t iteration = 1; iteration <= most_solve_iterations; ++iteration) {
      summer_->sum(PairSum::laplacian, direction_.data(), product_.data());
      launch(iterate_kernel, grid(job_.dimensions), stream_, axis_, solve);
      if (iteration % unwatched == 0) {
        searches_.download(searches, stream_);
        if (std::ranges::all_of(searches, [](Search one) { return one.size <= one.limit; })) {
          return;
        }
      }
    }
  }

  const SmacofJob& job_;
  Axis axis_;
  Stream stream_;
  std::unique_ptr<PairSummer> summer_;
  std::unique_ptr<Blas> blas_;
  DeviceArray<double> current_;
  DeviceArray<double> previous_;
  DeviceArray<double> negative_gradient_;
  /// The kept steps, indexed [slot][dimension][point].
  DeviceArray<double> steps_;
  DeviceArray<double> direction_;
  DeviceArray<double> product_;
  DeviceArray<double> inverse_degrees_;
  DeviceArray<Search> searches_;
  DeviceArray<double> scalars_;
};

}  // namespace

std::unique_ptr<Majorizer> make_majorizer(const SmacofJob& job) {
  return std::make_unique<DeviceMajorizer>(job);
}

}  // namespace cityties::cuda
