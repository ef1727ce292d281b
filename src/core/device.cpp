#include "core/device.hpp"

#include <atomic>

#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "cuda/gpu.hpp"

namespace cityties {
namespace {

std::atomic<bool> gpu_started = false;

}  // namespace

std::string why_no_gpu() {
  return cuda::why_unavailable();
}

void require_gpu(const Context& context) {
  if (const std::string reason = why_no_gpu(); !reason.empty()) {
    refuse("A GPU was asked for, but {}. Use --device cpu or auto: the answers are the same.",
           reason);
  }
  if (context.cluster != nullptr) {
    cuda::take_turn(context.cluster->local_rank());
  }
  gpu_started = true;
}

void refuse_disagreement() {
  throw DeviceError(
      "A check on the CPU disagrees with the device that ran the job, so no result is given. Use "
      "--device cpu, and please report this with the card's name and driver version.");
}

Device choose_device(const Context& context, JobSeconds seconds) {
  if (context.device == Device::automatic) {
    // Even asking whether there is a GPU loads the driver, so small jobs never ask.
    const double start_seconds = gpu_started ? 0.01 : 0.7;
    const bool gpu_is_faster =
        start_seconds + seconds.gpu < seconds.one_core / thread_count(context);
    if (!gpu_is_faster || !why_no_gpu().empty() || (seconds.needs_blas && !cuda::has_blas())) {
      return Device::cpu;
    }
  }
  if (context.device == Device::cpu) {
    return Device::cpu;
  }
  require_gpu(context);
  return Device::gpu;
}

}  // namespace cityties
