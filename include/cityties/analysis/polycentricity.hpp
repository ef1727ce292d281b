#pragma once

// Measuring how far a city's journeys are from having one centre.

#include <string>
#include <vector>

#include "cityties/analysis/tables.hpp"
#include "cityties/network_files.hpp"

namespace cityties::analysis {

/// Give either `journeys` or `histograms`.
struct PolycentricityRequest {
  Input links{};
  Input nodes{};
  Input journeys{};
  Input histograms{};
  NetworkColumns columns{};
  JourneyOptions when{};
  /// The centre's id or name. If it is empty, the station where the most journeys end is taken.
  std::string nucleus{};
  PolycentricityOptions options{};
};

struct PolycentricityStudy {
  NodeTable stations{};
  std::vector<StationLink> links{};
  ArrivalTable table{};
  std::uint32_t nucleus = 0;
  Polycentricity result{};
  /// [destination]: hops to the nucleus.
  std::vector<double> distances{};
};

PolycentricityStudy polycentricity(const Context& context, PolycentricityRequest request);

/// "mean" for the only one; otherwise "proximal", "medial" and "distal".
std::string component_name(std::size_t component, std::size_t components);

/// mixtures, regressions, nuclei and lengths.
Tables tables(const PolycentricityStudy& study);

}  // namespace cityties::analysis
