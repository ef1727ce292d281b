#include "runtime/device.hpp"

#include <algorithm>
#include <atomic>

#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "cuda/gpu.hpp"

namespace cityties {
namespace {

std::atomic<bool> gpu_started = false;

void require_agreement(const DeviceChoice::Agrees& agrees) {
  if (!agrees()) {
    throw DeviceError(
        "A check on the CPU disagrees with the device that ran the job, so no result is given. Use "
        "`device` cpu, and please report this with the card's name and driver version.");
  }
}

Device faster_device(const Context& context, const JobEstimate& estimate) {
  // Even asking whether there is a GPU loads the driver, so small jobs never ask.
  const double start_seconds = gpu_started ? 0.01 : 0.7;
  const bool gpu_is_faster =
      start_seconds + estimate.gpu_seconds < estimate.one_core_seconds / thread_count(context);
  if (!gpu_is_faster || !why_no_gpu().empty() || (estimate.needs_blas && !cuda::has_blas())) {
    return Device::cpu;
  }
  require_gpu(context);
  const bool fits = estimate.gpu_bytes == 0 ||
                    estimate.gpu_bytes <= static_cast<double>(cuda::free_device_bytes());
  return fits ? Device::gpu : Device::cpu;
}

}  // namespace

std::string why_no_gpu() {
  return cuda::why_unavailable();
}

void require_gpu(const Context& context) {
  if (const std::string reason = why_no_gpu(); !reason.empty()) {
    refuse("A GPU was asked for, but {}. Use `device=cpu` or auto: the answers are the same.",
           reason);
  }
  if (context.cluster != nullptr) {
    cuda::select_gpu(context.cluster->local_rank());
  }
  gpu_started = true;
}

DeviceChoice::DeviceChoice(const Context& context, Device device)
    : device_(device),
      is_automatic_(context.device == Device::automatic),
      verify_(context.verify) {}

void DeviceChoice::check_sample(const Agrees& agrees) const {
  if (is_gpu() && is_automatic_) {
    require_agreement(agrees);
  }
}

void DeviceChoice::check_all(const Agrees& agrees) const {
  if (is_gpu()) {
    check_all_on_either_device(agrees);
  }
}

void DeviceChoice::check_all_on_either_device(const Agrees& agrees) const {
  if (verify_) {
    require_agreement(agrees);
  }
}

DeviceChoice choose_device(const Context& context, const JobEstimate& estimate) {
  if (context.device == Device::automatic) {
    return {context, faster_device(context, estimate)};
  }
  if (context.device == Device::gpu) {
    require_gpu(context);
  }
  return {context, context.device};
}

Range sample_origins(std::uint32_t zones) {
  constexpr std::uint32_t sample_rows = 8;
  const std::uint32_t first = zones / 2;
  return {first, std::min(zones, first + sample_rows)};
}

Context checking_context(Context context) {
  context.device = Device::cpu;
  context.checkpoint_folder.clear();
  return context;
}

}  // namespace cityties
