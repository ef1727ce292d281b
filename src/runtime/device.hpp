#pragma once

// Every job that can run on a GPU chooses its device here, and checks that device here.

#include <cstdint>
#include <functional>

#include "cityties/context.hpp"
#include "core/host_device.hpp"

namespace cityties {

/// Rough figures about a job, from which Device::automatic picks the faster device.
struct JobEstimate {
  double one_core_seconds = 0;
  /// The time on a GPU that has already started.
  double gpu_seconds = 0;
  /// The GPU memory that the job needs all at once. It is 0 for a job that streams its input.
  double gpu_bytes = 0;
  bool needs_blas = false;
};

/// The device that runs a job, and the rules for checking its results on the CPU.
///
/// The job supplies its own comparisons, since only it knows what a sample is and how close two
/// results must be. This class decides which of them run, and throws DeviceError if one fails.
class DeviceChoice {
 public:
  /// Repeats some work on the CPU, and returns whether the results agree.
  using Agrees = std::function<bool()>;

  /// Records that `device` runs a job that was asked for with `context`.
  DeviceChoice(const Context& context, Device device);

  [[nodiscard]] Device device() const { return device_; }
  [[nodiscard]] bool is_gpu() const { return device_ == Device::gpu; }

  /// Checks a small part of the job, if Device::automatic chose a GPU on the user's behalf.
  void check_sample(const Agrees& agrees) const;

  /// Checks the whole job, if it ran on a GPU and Context::verify is set.
  void check_all(const Agrees& agrees) const;

  /// Checks the whole job on either device, if Context::verify is set. This is for jobs that the
  /// CPU can do by a second method, so that it can also check itself.
  void check_all_on_either_device(const Agrees& agrees) const;

 private:
  Device device_;
  bool is_automatic_;
  bool verify_;
};

/// Chooses the device that the context names, or for Device::automatic the faster one.
DeviceChoice choose_device(const Context& context, const JobEstimate& estimate);

/// Returns a few origins from the middle of a matrix, as the sample of a job that goes row by row.
/// Being part of the job itself, they meet the same kernels and settings as the rest of it.
Range sample_origins(std::uint32_t zones);

/// Returns the context in which a check repeats a job: on the CPU, and without checkpoints.
Context checking_context(Context context);

/// Selects this process's GPU, or refuses with the reason why there is none.
void require_gpu(const Context& context);

}  // namespace cityties
