#pragma once

#include "cityties/files.hpp"
#include "cityties/ties.hpp"
#include "cli/run.hpp"

namespace cityties::cli {

void claim_tie_outputs(Run& run);

/// Writes the tables and finishes the run.
void finish_ties(Run& run, const Zones& zones, const TieOptions& options, const Ties& ties);

}  // namespace cityties::cli
