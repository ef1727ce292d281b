#pragma once

#include <functional>
#include <vector>

#include "cityties/smacof.hpp"
#include "common/smacof.hpp"
#include "smacof/scaling.hpp"

namespace cityties {

struct Descent {
  Device device = Device::cpu;
  Axes axes{};
  std::vector<double> stresses{};
};

/// Runs SMACOF on the device that suits the job. An empty `start` stands for classical scaling.
/// `weighted_squares` is the sum of weight * distance^2.
Descent descend(const Context& context, const SmacofJob& job, const SmacofOptions& options,
                Axes start, double weighted_squares);

}  // namespace cityties
