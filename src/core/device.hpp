#pragma once

#include "cityties/context.hpp"

namespace cityties {

/// Takes this process's GPU, or refuses with the reason that there is none.
void require_gpu(const Context& context);

/// Throws DeviceError, for when a check on the CPU gives other results than the job did.
[[noreturn]] void refuse_disagreement();

/// Estimates of how long a job takes: on one core, and on a GPU that has already started.
struct JobSeconds {
  double one_core = 0;
  double gpu = 0;
  bool needs_blas = false;
};

/// The device that the context asks for, or for Device::automatic the faster one.
Device choose_device(const Context& context, JobSeconds seconds);

}  // namespace cityties
