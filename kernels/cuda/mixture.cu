#include <vector>

#include "common/mixture.hpp"
#include "cuda/gpu.hpp"
#include "cuda/runtime.cuh"

namespace cityties::cuda {
namespace {

/// Fits take very different numbers of iterations, and a small block makes room for the next one
/// sooner.
constexpr std::uint32_t mixture_threads = block_size(64);

struct DeviceMixtures {
  std::size_t fits;
  std::uint32_t lengths;
  std::uint32_t start_count;
  const double* shares;
  const std::uint32_t* longest;
  const Poissons<double>* starts;
};

/// Each thread runs one fit, entirely in registers, with no shared memory. A warp's threads work on
/// only one or two stations, so one cached load of the histogram serves them all.
template <std::uint32_t Components>
__global__ void __launch_bounds__(mixture_threads)
    mixture_kernel(const DeviceMixtures job, Poissons<double>* fits) {
  const std::size_t index = std::size_t{blockIdx.x} * mixture_threads + threadIdx.x;
  if (index >= job.fits) {
    return;
  }
  const std::size_t station = index / job.start_count;
  const std::uint32_t longest = job.longest[station];
  Poissons<double> stored = job.starts[index % job.start_count];
  Poissons<double, Components> fit;
  for (std::uint32_t j = 0; j < Components; ++j) {
    fit.weight[j] = stored.weight[j];
    fit.mean[j] = stored.mean[j];
  }
  double gain = 1;
  for (std::uint32_t done = 0; done < most_mixture_iterations && gain > settled_gain; ++done) {
    improve(fit, job.shares + station * job.lengths, longest, gain);
  }
  for (std::uint32_t j = 0; j < Components; ++j) {
    stored.weight[j] = fit.weight[j];
    stored.mean[j] = fit.mean[j];
  }
  fits[index] = stored;
}

}  // namespace

std::vector<Poissons<double>> fit_mixtures(const MixtureJob& job) {
  const Stream stream;
  const DeviceArray<double> shares(job.shares, stream);
  const DeviceArray<std::uint32_t> longest(job.longest, stream);
  const DeviceArray<Poissons<double>> starts(job.starts, stream);
  const DeviceArray<Poissons<double>> results(job.fits());
  const auto kernel = with_components(
      job.components, [](auto components) { return &mixture_kernel<decltype(components)::value>; });
  launch(kernel, {divide_up(job.fits(), mixture_threads), mixture_threads}, stream,
         DeviceMixtures{job.fits(), job.lengths, static_cast<std::uint32_t>(starts.size()),
                        shares.data(), longest.data(), starts.data()},
         results.data());
  std::vector<Poissons<double>> fits(job.fits());
  results.download(fits, stream);
  return fits;
}

}  // namespace cityties::cuda
