#pragma once

#include <string>
#include <vector>

#include "cityties/network_files.hpp"
#include "report/page.hpp"

namespace cityties::report {

struct PolycentricityStudy {
  NodeTable stations{};
  std::vector<StationLink> links{};
  ArrivalTable table{};
  std::uint32_t nucleus = 0;
  Polycentricity result{};
  /// [destination]: hops to the nucleus.
  std::vector<double> distances{};
};

/// "mean" for the only one; otherwise "proximal", "medial" and "distal".
std::string component_name(std::size_t component, std::size_t components);

/// Each with its header first.
std::vector<Row> regression_rows(const Polycentricity& result);
std::vector<Row> likelihood_rows(const Polycentricity& result);

Page polycentricity_report(const PolycentricityStudy& study);

}  // namespace cityties::report
