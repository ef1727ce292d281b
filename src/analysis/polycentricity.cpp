#include "cityties/analysis/polycentricity.hpp"

#include <algorithm>

#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/formats/id_index.hpp"

namespace cityties::analysis {
namespace {

std::uint32_t choose_nucleus(const Context& context, const std::string& asked,
                             const PolycentricityStudy& study) {
  if (!asked.empty()) {
    return study.stations.find(asked, "nucleus");
  }
  const std::uint32_t busiest =
      std::ranges::max_element(study.table.arrivals, {}, &Arrivals::total)->station;
  note(context,
       fmt::format("The nucleus is '{}', where the most journeys end; `nucleus` names another.",
                   study.stations.label(busiest)));
  return busiest;
}

void require_connected(const Hops& hops, const PolycentricityStudy& study) {
  std::vector<std::string> apart;
  for (const Arrivals& row : study.table.arrivals) {
    if (row.total() > 0 && hops.between(study.nucleus, row.station) == Hops::unconnected) {
      apart.push_back(study.stations.label(row.station));
    }
  }
  if (!apart.empty()) {
    refuse(
        "Journeys end at {}, which no path of links joins to the nucleus '{}'. Add the missing "
        "link, or remove those journeys.",
        io::quote_some(apart), study.stations.label(study.nucleus));
  }
}

}  // namespace

PolycentricityStudy polycentricity(const Context& context, PolycentricityRequest request) {
  if (request.journeys.empty() == request.histograms.empty()) {
    refuse("Give the journeys as either `journeys` or `histograms`.");
  }
  PolycentricityStudy study{read_node_table(context, request.nodes, request.columns)};
  NodeTable& stations = study.stations;
  study.links = read_links(context, request.links, stations, request.columns.decimal_mark);
  const Hops hops(context, stations.ids.size(), study.links);
  study.table =
      request.journeys.empty()
          ? read_histograms(context, request.histograms, stations, request.columns)
          : read_journeys(context, request.journeys, stations, hops, request.when, request.columns);
  const std::vector<Arrivals>& arrivals = study.table.arrivals;
  request.options.nucleus = study.nucleus = choose_nucleus(context, request.nucleus, study);
  require_connected(hops, study);
  study.result = measure_polycentricity(context, hops, arrivals, request.options);
  study.distances = collect(study.result.destinations, [&](std::size_t row) {
    return hops.between(study.nucleus, arrivals[row].station);
  });

  return study;
}

std::string component_name(std::size_t component, std::size_t components) {
  if (components == 1) {
    return "mean";
  }
  if (component == 0 || component + 1 == components) {
    return component == 0 ? "proximal" : "distal";
  }
  return components == 3 ? "medial" : fmt::format("medial {}", component);
}

}  // namespace cityties::analysis
