#pragma once

// The reports of embed, locate and spread.

#include <string>
#include <vector>

#include "cityties/analysis/embed.hpp"
#include "cityties/analysis/locate.hpp"
#include "cityties/analysis/spread.hpp"
#include "report/page.hpp"

namespace cityties::report {

using analysis::EmbedStudy;
using analysis::LocateStudy;
using analysis::SpreadStudy;

/// Each with its header first.
std::vector<Row> sweep_rows(const FlowManifold& manifold);
Page embed_report(const EmbedStudy& study);

std::string cover_verdict(const LocateStudy& study);
std::vector<Row> uniformity_rows(const LocateStudy& study);
Page locate_report(const LocateStudy& study);

std::vector<Row> spread_rows(const SpreadFit& spread);
Page spread_report(const SpreadStudy& study);

}  // namespace cityties::report
