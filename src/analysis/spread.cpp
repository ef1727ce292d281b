#include "cityties/analysis/spread.hpp"

#include <algorithm>

#include "analysis/table_parts.hpp"
#include "core/refuse.hpp"

namespace cityties::analysis {
namespace {

Outbreak read_outbreak(const Context& context, const SpreadRequest& request, NodeTable& nodes) {
  if (nodes.places.empty()) {
    refuse("{} has no coordinates. Call two of its columns lon and lat, or x and y.", nodes.file);
  }
  if (const std::optional<PlanePoint> at = request.origin_at) {
    if (std::ranges::count(nodes.ids, request.origin) +
            std::ranges::count(nodes.names, request.origin) >
        0) {
      refuse("'{}' has a place in {} already. Drop `origin_at`.", request.origin, nodes.file);
    }
    nodes.ids.push_back(request.origin);
    nodes.names.resize(nodes.names.empty() ? 0 : nodes.ids.size(), request.origin);
    nodes.places.x.push_back(at->x);
    nodes.places.y.push_back(at->y);
  }
  Outbreak outbreak{nodes.places, nodes.find(request.origin, "origin")};
  outbreak.flows = read_flows_with(context, request.flows, nodes, outbreak.origin, request.columns);
  outbreak.cases = read_cases(context, request.cases, nodes, outbreak.origin, request.cases_column,
                              request.columns);
  if (!request.adjacency.empty()) {
    outbreak.adjacent =
        collect<Flow>(read_links(context, request.adjacency, nodes, request.columns.decimal_mark),
                      [](StationLink pair) { return Flow{pair.first, pair.second}; });
  }
  return outbreak;
}

DataTable position_table(const SpreadStudy& study) {
  DataTable table = node_table(study.nodes);
  table.add("flow", study.outbreak.flows);
  table.add("cases", study.outbreak.cases);
  add_points(table, "manifold", study.spread.manifold.points);
  add_points(table, "km", study.spread.geography.points);
  return table;
}

DataTable sector_table(const SpreadStudy& study) {
  DataTable all;
  for (const auto& [name, test] :
       {std::pair("manifold", &study.spread.manifold), {"geography", &study.spread.geography}}) {
    DataTable table{{{"space", std::vector<std::string>(test->sectors.size(), name)},
                     {"from_degrees", {}, collect(test->sectors, &Sector::from_degrees)},
                     {"to_degrees", {}, collect(test->sectors, &Sector::to_degrees)},
                     {"agrees", {}, collect(test->sectors, &Sector::agrees)}}};
    add_line_fits(table, collect<LineFit>(test->sectors, &Sector::line));
    all.append(std::move(table));
  }
  return all;
}

DataTable search_table(const SpreadStudy& study) {
  const std::vector<SpreadSetting>& tried = study.spread.tried;
  return {{{"b", {}, collect(tried, &SpreadSetting::b)},
           {"radius", {}, collect(tried, &SpreadSetting::radius)},
           {"r2", {}, collect(tried, &SpreadSetting::r2)}}};
}

}  // namespace

SpreadStudy spread(const Context& context, const SpreadRequest& request) {
  SpreadStudy study{read_node_table(context, request.nodes, request.columns)};
  study.outbreak = read_outbreak(context, request, study.nodes);
  study.spread = fit_spread(context, study.outbreak);
  return study;
}

Tables tables(const SpreadStudy& study) {
  return {{"positions", [&] { return position_table(study); }},
          {"sectors", [&] { return sector_table(study); }},
          {"search", [&] { return search_table(study); }}};
}

}  // namespace cityties::analysis
