#pragma once

#include <memory>

#include "cityties/context.hpp"
#include "common/ranking.hpp"
#include "runtime/device.hpp"
#include "ties/plan.hpp"
#include "travel/source.hpp"

namespace cityties {

/// The device that was chosen for a plan, and a ranker on it. The plan and the source must outlive
/// it.
struct Backend {
  DeviceChoice choice;
  std::unique_ptr<Ranker> ranker;
};

/// Chooses a device and prepares to rank on it. A GPU that is chosen automatically is first checked
/// against the CPU.
///
/// It uses as many threads as fit in memory beside the caller's own `other_bytes`, and refuses if
/// not even one fits.
Backend open_backend(const Context& context, const TravelSource& source, const Plan& plan,
                     double other_bytes);

/// Estimates a job that reads each of the plan's rows once and ranks it `rankings` times.
JobEstimate estimate_ranking(const SourceCosts& costs, const Plan& plan, double rankings = 1);

/// Adds to the fingerprint everything that the results of this plan on this source depend on.
void identify_job(const Plan& plan, const TravelSource& source, Fingerprint& fingerprint);

}  // namespace cityties
