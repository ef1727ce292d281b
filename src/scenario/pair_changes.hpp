#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "cityties/compare.hpp"

namespace cityties {

/// Chooses a round width for the bins of distance, such that length_bins of them span the places.
double choose_length_step_km(const Places& places);

/// Fills in the result's counts of pairs, and returns the checkpoint that it used, if any.
std::filesystem::path count_pair_changes(const Context& context, const Case& base,
                                         const Case& scenario, const CompareOptions& options,
                                         double length_step_km, ScenarioTies& result);

}  // namespace cityties
