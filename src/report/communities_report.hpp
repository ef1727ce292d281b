#pragma once

#include <string>
#include <vector>

#include "cityties/communities.hpp"
#include "report/page.hpp"

namespace cityties::report {

/// A city to replicate, of which only these are needed.
struct TargetCity {
  std::string name;
  std::size_t nodes = 0;
  double modularity = 0;
};

struct CommunityStudy {
  std::vector<CityCommunities> cities{};
  /// The cities, and then any others.
  std::vector<TargetCity> targets{};
  std::size_t draws = 0;
  /// [city][target]
  std::vector<std::vector<Ensemble>> replicas{};
  /// [city][size], rising.
  std::vector<std::vector<Ensemble>> envelopes{};
  Growth growth{};
};

/// Each with its header first. The first two are the paper's tables.
std::vector<Row> city_rows(const CommunityStudy& study);
std::vector<Row> replication_rows(const CommunityStudy& study);
std::vector<Row> growth_rows(const Growth& growth);

Page communities_report(const CommunityStudy& study);

}  // namespace cityties::report
