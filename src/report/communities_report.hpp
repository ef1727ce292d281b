#pragma once

#include <string>
#include <vector>

#include "cityties/analysis/communities.hpp"
#include "report/page.hpp"

namespace cityties::report {

using analysis::CommunityStudy;
using analysis::TargetCity;

/// Each with its header first. The first two are the paper's tables.
std::vector<Row> city_rows(const CommunityStudy& study);
std::vector<Row> replication_rows(const CommunityStudy& study);
std::vector<Row> growth_rows(const Growth& growth);

Page communities_report(const CommunityStudy& study, const Growth& growth);

}  // namespace cityties::report
