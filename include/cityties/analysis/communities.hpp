#pragma once

// Comparing cities by the communities in their social networks.

#include <string>
#include <vector>

#include "cityties/analysis/tables.hpp"
#include "cityties/network_files.hpp"

namespace cityties::analysis {

/// A city to replicate, of which only its size and modularity need be known.
struct TargetCity {
  std::string name;
  std::size_t nodes = 0;
  double modularity = 0;
};

struct CommunityRequest {
  /// A table of ties for each city, or one with a column of cities.
  std::vector<Input> edges{};
  SocialFileOptions files{};
  NetworkColumns columns{};
  CommunityOptions options{};
  /// Virtual cities in each ensemble.
  std::size_t draws = 1000;
  /// People in the ensembles. Without any, a range around the cities' own sizes is taken.
  std::vector<std::size_t> sizes{};
  std::vector<TargetCity> targets{};
  /// Runs the paper's experiment on random graphs in full.
  bool growth = false;
};

struct CommunityStudy {
  CommunityOptions options{};
  std::vector<CityCommunities> cities{};
  /// [city][node]
  std::vector<std::vector<std::string>> ids{};
  std::vector<IdSource> id_sources{};
  std::vector<IdSource> city_sources{};
  /// The cities, and then any others.
  std::vector<TargetCity> targets{};
  std::size_t draws = 0;
  /// [city][target]
  std::vector<std::vector<Ensemble>> replicas{};
  /// [city][size], in rising order of size.
  std::vector<std::vector<Ensemble>> envelopes{};
  /// Empty unless it was asked for.
  Growth growth{};
};

CommunityStudy communities(const Context& context, const CommunityRequest& request);

/// The study's experiment on random graphs. If it has none, a small one is run, which is enough
/// for a figure.
Growth growth_to_show(const Context& context, const CommunityStudy& study);

/// cities, members, blocks, splits, ensembles and replication; and growth if it was asked for.
Tables tables(const CommunityStudy& study);

}  // namespace cityties::analysis
