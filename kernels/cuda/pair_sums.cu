// Computes SMACOF's distances, gradient and stress in one pass over the pairs.

#include "cuda/pair_sums.cuh"

#include <algorithm>
#include <cmath>

namespace cityties::cuda {
namespace {

constexpr std::uint32_t sum_threads = block_size(128);

struct Shape {
  std::uint32_t points;
  std::uint32_t dimensions;
};

/// Accumulates the sums of one point in registers.
template <class Real, std::uint32_t Width, PairSum Kind>
struct PointSums {
  Real own[Width];
  /// There is a total for each dimension, and the last one is the stress.
  Real totals[Width + 1];

  __device__ __forceinline__ void start(Shape shape, const double* values, std::size_t point) {
#pragma unroll
    for (std::uint32_t k = 0; k < Width; ++k) {
      own[k] = k < shape.dimensions
                   ? static_cast<Real>(values[std::size_t{k} * shape.points + point])
                   : 0;
      totals[k] = 0;
    }
    totals[Width] = 0;
  }

  __device__ __forceinline__ void add(const Real (&other)[Width], Real given, Real weight) {
    Real factor = Kind == PairSum::squares ? given * given : weight;
    Real terms[Width];
    Real square = 0;
#pragma unroll
    for (std::uint32_t k = 0; k < Width; ++k) {
      terms[k] = Kind == PairSum::squares ? other[k] : own[k] - other[k];
      square = std::fma(terms[k], terms[k], square);
    }
    if constexpr (Kind == PairSum::negative_gradient) {
      const PairTerms<Real> contribution = pair_terms(square, given, weight);
      totals[Width] += contribution.stress;
      factor = contribution.gradient_factor;
    }
#pragma unroll
    for (std::uint32_t k = 0; k < Width; ++k) {
      totals[k] = std::fma(factor, terms[k], totals[k]);
    }
  }

  __device__ __forceinline__ void store(Shape shape, Real* sums, std::size_t point) const {
#pragma unroll
    for (std::uint32_t k = 0; k < Width; ++k) {
      if (k < shape.dimensions) {
        sums[std::size_t{k} * shape.points + point] = totals[k];
      }
    }
    sums[std::size_t{shape.dimensions} * shape.points + point] = totals[Width];
  }
};

/// A point's coordinates, aligned so that they are read from shared memory 16 bytes at a time.
template <class Real, std::uint32_t Width>
struct alignas(Width * sizeof(Real) > 8 ? 16 : 8) SharedPoint {
  Real at[Width];
};

/// Where there are registers enough, a thread takes two columns, which then share each read of
/// shared memory.
template <class Real, std::uint32_t Width>
constexpr std::uint32_t thread_columns = Width * sizeof(Real) <= 40 ? 2 : 1;

/// This many rows are loaded before any is used, to keep enough loads in flight.
constexpr std::uint32_t rows_ahead = 4;

/// A block owns a band of rows and a run of columns. The matrix is symmetric, so each thread sums
/// down its own columns: loads are coalesced and no sum crosses threads. Shared memory holds the
/// band's points, and the barrier protects them. `parts` is [band][dimension + 1][point].
template <class Real, std::uint32_t Width, PairSum Kind, bool Weighted>
__global__ void __launch_bounds__(sum_threads)
    dense_kernel(const Shape shape, const DensePairs<Real> pairs, const std::uint32_t band_rows,
                 const double* values, Real* parts) {
  constexpr std::uint32_t columns = thread_columns<Real, Width>;
  const std::uint32_t runs = (shape.points + columns * sum_threads - 1) / (columns * sum_threads);
  const std::uint32_t band = blockIdx.x / runs;
  const std::uint32_t first_row = band * band_rows;
  const std::uint32_t first_column = blockIdx.x % runs * columns * sum_threads + threadIdx.x;
  const std::uint32_t last = shape.points - 1;

  auto* band_points = shared_memory<SharedPoint<Real, Width>>();
  for (std::uint32_t row = threadIdx.x; row < band_rows; row += sum_threads) {
    for (std::uint32_t k = 0; k < Width; ++k) {
      const std::size_t at = std::size_t{k} * shape.points + min(first_row + row, last);
      band_points[row].at[k] = k < shape.dimensions ? static_cast<Real>(values[at]) : 0;
    }
  }
  __syncthreads();

  // Threads and rows past the end repeat the last one, and their results are not counted.
  PointSums<Real, Width, Kind> sums[columns];
  std::uint32_t column[columns];
#pragma unroll
  for (std::uint32_t c = 0; c < columns; ++c) {
    column[c] = min(first_column + c * sum_threads, last);
    sums[c].start(shape, values, column[c]);
  }
  const std::uint32_t end_row = min(first_row + band_rows, shape.points);
  for (std::uint32_t row = first_row; row < end_row; row += rows_ahead) {
    Real given[rows_ahead][columns];
    Real weight[rows_ahead][columns];
#pragma unroll
    for (std::uint32_t r = 0; r < rows_ahead; ++r) {
      const std::size_t row_start = std::size_t{min(row + r, last)} * shape.points;
#pragma unroll
      for (std::uint32_t c = 0; c < columns; ++c) {
        given[r][c] = __ldg(pairs.distances + row_start + column[c]);
        weight[r][c] = Weighted ? __ldg(pairs.weights + row_start + column[c]) : 1;
      }
    }
#pragma unroll
    for (std::uint32_t r = 0; r < rows_ahead; ++r) {
      const SharedPoint<Real, Width> other = band_points[row + r - first_row];
#pragma unroll
      for (std::uint32_t c = 0; c < columns; ++c) {
        const bool counts = given[r][c] < INFINITY && row + r != column[c] && row + r <= last;
        sums[c].add(other.at, counts ? given[r][c] : 0, counts ? weight[r][c] : 0);
      }
    }
  }
#pragma unroll
  for (std::uint32_t c = 0; c < columns; ++c) {
    if (first_column + c * sum_threads <= last) {
      sums[c].store(shape, parts + std::size_t{band} * (shape.dimensions + 1) * shape.points,
                    column[c]);
    }
  }
}

/// Each thread adds up one value over all the bands.
template <class Real>
__global__ void __launch_bounds__(sum_threads)
    add_bands_kernel(const Real* parts, const std::uint32_t bands, const std::size_t count,
                     double* sums) {
  if (const std::size_t index = std::size_t{blockIdx.x} * sum_threads + threadIdx.x;
      index < count) {
    double total = 0;
#pragma unroll 8
    for (std::uint32_t band = 0; band < bands; ++band) {
      total += parts[band * count + index];
    }
    sums[index] = total;
  }
}

template <class Real>
class DenseSummer final : public PairSummer {
 public:
  DenseSummer(Shape shape, DensePairs<Real> pairs, const Stream& stream)
      : shape_(shape),
        stream_(stream),
        band_rows_(std::clamp(shape.points / 64 / rows_ahead * rows_ahead, 32U,
                              shape.dimensions > 8 ? 128U : 512U)),
        bands_(divide_up(shape.points, band_rows_)),
        parts_(std::size_t{bands_} * (shape.dimensions + 1) * shape.points),
        distances_(upload(pairs.distances)),
        weights_(upload(pairs.weights)) {}

  void sum(PairSum kind, const double* values, double* sums) override {
    with_sum(kind, [&](auto sum) {
      with_width(shape_.dimensions, [&](auto width) {
        this->template add_parts<decltype(width)::value, decltype(sum)::value>(values);
      });
    });
    const std::size_t count = parts_.size() / bands_;
    launch(add_bands_kernel<Real>, {divide_up(count, sum_threads), sum_threads}, stream_,
           parts_.data(), bands_, count, sums);
  }

 private:
  DeviceArray<Real> upload(const Real* matrix) const {
    DeviceArray<Real> copy(matrix != nullptr ? std::size_t{shape_.points} * shape_.points : 0);
    copy_now(copy.data(), matrix, copy.size() * sizeof(Real), cudaMemcpyHostToDevice, stream_);
    return copy;
  }

  template <std::uint32_t Width, PairSum Kind>
  void add_parts(const double* values) {
    const std::size_t runs = divide_up(shape_.points, thread_columns<Real, Width> * sum_threads);
    launch(weights_.size() > 0 ? dense_kernel<Real, Width, Kind, Kind != PairSum::squares>
                               : dense_kernel<Real, Width, Kind, false>,
           {runs * bands_, sum_threads, band_rows_ * sizeof(SharedPoint<Real, Width>)}, stream_,
           shape_, DensePairs<Real>{distances_.data(), weights_.data()}, band_rows_, values,
           parts_.data());
  }

  Shape shape_;
  const Stream& stream_;
  /// The rows in a band, chosen so that their points take at most 32 kB of shared memory.
  std::uint32_t band_rows_;
  std::uint32_t bands_;
  DeviceArray<Real> parts_;
  DeviceArray<Real> distances_;
  DeviceArray<Real> weights_;
};

struct PairLists {
  const std::size_t* starts;
  const std::uint32_t* others;
  const double* distances;
  const double* weights;
};

/// A point has only a few dozen pairs, so giving it a whole warp would leave most lanes idle.
constexpr std::uint32_t point_lanes = 8;

/// Eight lanes share one point's pairs, and add up their sums by shuffles. No shared memory is
/// used.
template <std::uint32_t Width, PairSum Kind>
__global__ void __launch_bounds__(sum_threads)
    sparse_kernel(const Shape shape, const PairLists pairs, const double* values, double* sums) {
  const std::size_t index = (std::size_t{blockIdx.x} * sum_threads + threadIdx.x) / point_lanes;
  const std::size_t point = index < shape.points ? index : shape.points - 1;
  PointSums<double, Width, Kind> own;
  own.start(shape, values, point);
  const std::size_t end = pairs.starts[point + 1];
  for (std::size_t pair = pairs.starts[point] + threadIdx.x % point_lanes; pair < end;
       pair += point_lanes) {
    PointSums<double, Width, Kind> other;
    other.start(shape, values, pairs.others[pair]);
    own.add(other.own, pairs.distances[pair], pairs.weights[pair]);
  }
#pragma unroll
  for (double& total : own.totals) {
    for (std::uint32_t distance = point_lanes / 2; distance > 0; distance /= 2) {
      total += __shfl_sync(all_lanes, total, threadIdx.x ^ distance);
    }
  }
  if (index == point && threadIdx.x % point_lanes == 0) {
    own.store(shape, sums, point);
  }
}

class SparseSummer final : public PairSummer {
 public:
  SparseSummer(Shape shape, const SparsePairs& pairs, const Stream& stream)
      : shape_(shape),
        stream_(stream),
        starts_(pairs.starts, stream),
        others_(pairs.others, stream),
        distances_(pairs.distances, stream),
        weights_(pairs.weights, stream) {}

  void sum(PairSum kind, const double* values, double* sums) override {
    const auto kernel = with_sum(kind, [&](auto sum) {
      return with_width(shape_.dimensions, [](auto width) {
        return &sparse_kernel<decltype(width)::value, decltype(sum)::value>;
      });
    });
    launch(kernel, {divide_up(std::size_t{shape_.points} * point_lanes, sum_threads), sum_threads},
           stream_, shape_,
           PairLists{starts_.data(), others_.data(), distances_.data(), weights_.data()}, values,
           sums);
  }

 private:
  Shape shape_;
  const Stream& stream_;
  DeviceArray<std::size_t> starts_;
  DeviceArray<std::uint32_t> others_;
  DeviceArray<double> distances_;
  DeviceArray<double> weights_;
};

}  // namespace

std::unique_ptr<PairSummer> make_pair_summer(const SmacofJob& job, const Stream& stream) {
  const Shape shape{job.points, job.dimensions};
  if (const auto* single = std::get_if<DensePairs<float>>(&job.pairs)) {
    return std::make_unique<DenseSummer<float>>(shape, *single, stream);
  }
  if (const auto* dense = std::get_if<DensePairs<double>>(&job.pairs)) {
    return std::make_unique<DenseSummer<double>>(shape, *dense, stream);
  }
  return std::make_unique<SparseSummer>(shape, std::get<SparsePairs>(job.pairs), stream);
}

}  // namespace cityties::cuda
