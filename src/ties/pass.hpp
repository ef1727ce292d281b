#pragma once

#include "cityties/context.hpp"
#include "common/ranking.hpp"
#include "ties/plan.hpp"
#include "ties/tally.hpp"

namespace cityties {

/// The most that a pass allocates for itself.
double pass_bytes(const Plan& plan);

/// Ranks every row into the tally, in rounds of about a second so that progress can be told.
void run_pass(const Context& context, const Plan& plan, Ranker& ranker, Tally& tally);

}  // namespace cityties
