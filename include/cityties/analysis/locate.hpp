#pragma once

// Choosing the sites that the most people visit, and testing how evenly they are spread.

#include <optional>
#include <string>
#include <vector>

#include "cityties/analysis/tables.hpp"
#include "cityties/network_files.hpp"

namespace cityties::analysis {

struct LocateRequest {
  Input visits{};
  Input nodes{};
  NetworkColumns columns{};
  std::size_t sites = 0;
  /// Searches for a better choice than the greedy one, for up to the time limit.
  bool exact = false;
  Duration time_limit = std::chrono::minutes(1);
  /// Skips t-SNE and the cartogram.
  bool sites_only = false;
  std::uint64_t seed = 1;
};

struct LocateStudy {
  NodeTable places{};
  /// [place]
  std::vector<double> visitors{};
  std::size_t users = 0;
  Cover cover{};
  std::optional<PlaceLayout> layout{};

  /// Where the sites' uniformity was tested: on the cartogram, in t-SNE's layout, or on the ground.
  struct Space {
    std::string name;
    std::vector<PlanePoint> points;
    Uniformity uniformity;
  };
  std::vector<Space> spaces{};
};

LocateStudy locate(const Context& context, const LocateRequest& request);

/// sites and places.
Tables tables(const LocateStudy& study);

}  // namespace cityties::analysis
