#pragma once

// What embed, locate and spread found, and the reports on it.

#include <optional>
#include <vector>

#include "cityties/network_files.hpp"
#include "cityties/spread.hpp"
#include "report/page.hpp"

namespace cityties::report {

struct EmbedStudy {
  NodeTable nodes{};
  /// For distances that were given, only its Manifold is filled.
  FlowManifold manifold{};
  std::optional<FlowNetwork> network{};
  Dichotomy dichotomy{};
};

/// Each with its header first.
std::vector<Row> sweep_rows(const FlowManifold& manifold);
Page embed_report(const EmbedStudy& study);

struct LocateStudy {
  NodeTable places{};
  /// [place]
  std::vector<double> visitors{};
  std::size_t users = 0;
  Cover cover{};
  std::optional<PlaceLayout> layout{};

  /// Where the sites' uniformity was tested: the cartogram, t-SNE, geography.
  struct Space {
    std::string name;
    std::vector<PlanePoint> points;
    Uniformity uniformity;
  };
  std::vector<Space> spaces{};
};

std::string cover_verdict(const LocateStudy& study);
std::vector<Row> uniformity_rows(const LocateStudy& study);
Page locate_report(const LocateStudy& study);

struct SpreadStudy {
  NodeTable nodes{};
  Outbreak outbreak{};
  SpreadFit spread{};
};

std::vector<Row> spread_rows(const SpreadFit& spread);
Page spread_report(const SpreadStudy& study);

}  // namespace cityties::report
