#pragma once

#include <filesystem>

#include "cityties/context.hpp"
#include "common/ranking.hpp"
#include "ties/plan.hpp"
#include "ties/tally.hpp"
#include "travel/source.hpp"

namespace cityties {

/// The most that a pass allocates for itself.
double pass_bytes(const Plan& plan);

/// Ranks every row into the tally, in rounds of about a second. A round's rows are split among the
/// cluster's processes, and between rounds progress is told and checkpoints are saved.
/// Returns the checkpoint file that it used, if any.
std::filesystem::path run_pass(const Context& context, const Plan& plan, const TravelSource& source,
                               Ranker& ranker, Tally& tally);

}  // namespace cityties
