#pragma once

#include <memory>

#include "cityties/context.hpp"
#include "common/ranking.hpp"
#include "runtime/device.hpp"
#include "ties/plan.hpp"
#include "travel/source.hpp"

namespace cityties {

/// The device chosen for a plan, ready to rank. The plan and the source must outlive it.
struct Backend {
  DeviceChoice choice;
  std::unique_ptr<Ranker> ranker;
};

/// Uses as many threads as the memory limit allows, beside the caller's own `other_bytes`, and
/// refuses if not even one fits. A GPU chosen automatically is first checked against the CPU.
Backend open_backend(const Context& context, const TravelSource& source, const Plan& plan,
                     double other_bytes);

/// For work that costs about as much as that many rankings of each of the plan's rows.
JobEstimate estimate_ranking(const SourceCosts& costs, const Plan& plan, double rankings = 1);

/// Adds all that ranking the source by the plan depends on.
void identify_job(const Plan& plan, const TravelSource& source, Fingerprint& fingerprint);

}  // namespace cityties
