// Stands in for the GPU's entry points in a build without nvcc. Callers ask why_unavailable first,
// so the others are never reached.

#include "cityties/error.hpp"
#include "cuda/gpu.hpp"

namespace cityties::cuda {

std::string why_unavailable() {
  return "this build has no CUDA code, as nvcc was not found or CITYTIES_CUDA was off";
}

// NOLINTBEGIN(performance-unnecessary-value-param): the signatures are the real backend's.
std::shared_ptr<DeviceRows> stream_rows(RowShape, RowFiller, std::size_t) {
  throw DeviceError(why_unavailable());
}

void select_gpu(int) {
  throw DeviceError(why_unavailable());
}

std::shared_ptr<DeviceRows> speed_model_rows(const SpeedModel&) {
  throw DeviceError(why_unavailable());
}

std::shared_ptr<DeviceRows> sweep_rows(const Sweep&) {
  throw DeviceError(why_unavailable());
}

std::shared_ptr<DeviceRows> line_rows(const RailTrips&, std::shared_ptr<DeviceRows>) {
  throw DeviceError(why_unavailable());
}

std::unique_ptr<PairComparer> make_comparer(const PairJob&, std::shared_ptr<DeviceRows>,
                                            std::shared_ptr<DeviceRows>) {
  throw DeviceError(why_unavailable());
}

std::shared_ptr<DeviceRows> keep_rows(DeviceRows&) {
  throw DeviceError(why_unavailable());
}

void download_rows(DeviceRows&, Range, void*) {
  throw DeviceError(why_unavailable());
}

std::unique_ptr<Ranker> make_ranker(const RankingJob&, std::shared_ptr<DeviceRows>) {
  throw DeviceError(why_unavailable());
}

std::vector<Offset> draw_homes(const std::vector<Settlement>&, std::uint32_t, std::uint64_t) {
  throw DeviceError(why_unavailable());
}

std::unique_ptr<Walker> make_walker(const WalkJob&, std::shared_ptr<DeviceRows>) {
  throw DeviceError(why_unavailable());
}

std::unique_ptr<Bootstrapper> make_bootstrapper(const BootstrapJob&) {
  throw DeviceError(why_unavailable());
}

std::unique_ptr<Majorizer> make_majorizer(const SmacofJob&) {
  throw DeviceError(why_unavailable());
}

std::vector<Poissons<double>> fit_mixtures(const MixtureJob&) {
  throw DeviceError(why_unavailable());
}

bool has_blas() {
  return false;
}

std::size_t free_device_bytes() {
  throw DeviceError(why_unavailable());
}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace cityties::cuda
