#include <algorithm>
#include <cmath>

#include "cli/commands.hpp"
#include "cli/sheets.hpp"
#include "core/refuse.hpp"
#include "report/mobility_reports.hpp"

namespace cityties::cli {
namespace {

using report::SpreadStudy;

Outbreak read_outbreak(const Context& context, const SpreadArguments& arguments, NodeTable& nodes) {
  if (nodes.places.empty()) {
    refuse("{} has no coordinates. Call two of its columns lon and lat, or x and y.", nodes.file);
  }
  if (const std::optional<PlanePoint> at = arguments.origin_at) {
    if (std::ranges::count(nodes.ids, arguments.origin) +
            std::ranges::count(nodes.names, arguments.origin) >
        0) {
      refuse("'{}' has a place in {} already. Drop `origin_at`.", arguments.origin, nodes.file);
    }
    nodes.ids.push_back(arguments.origin);
    nodes.names.resize(nodes.names.empty() ? 0 : nodes.ids.size(), arguments.origin);
    nodes.places.x.push_back(at->x);
    nodes.places.y.push_back(at->y);
  }
  Outbreak outbreak{nodes.places, nodes.find(arguments.origin, "origin")};
  outbreak.flows =
      read_flows_with(context, arguments.flows, nodes, outbreak.origin, arguments.columns);
  outbreak.cases = read_cases(context, arguments.cases, nodes, outbreak.origin,
                              arguments.cases_column, arguments.columns);
  if (!arguments.adjacency.empty()) {
    outbreak.adjacent = collect<Flow>(
        read_links(context, arguments.adjacency, nodes, arguments.columns.decimal_mark),
        [](StationLink pair) { return Flow{pair.first, pair.second}; });
  }
  return outbreak;
}

DataTable position_sheet(const SpreadStudy& study) {
  DataTable sheet = node_sheet(study.nodes);
  sheet.add("flow", study.outbreak.flows);
  sheet.add("cases", study.outbreak.cases);
  add_points(sheet, "manifold", study.spread.manifold.points);
  add_points(sheet, "km", study.spread.geography.points);
  return sheet;
}

DataTable sector_sheet(const SpreadStudy& study) {
  DataTable all;
  for (const auto& [name, test] :
       {std::pair("manifold", &study.spread.manifold), {"geography", &study.spread.geography}}) {
    DataTable sheet{{{"space", std::vector<std::string>(test->sectors.size(), name)},
                     {"from_degrees", {}, collect(test->sectors, &Sector::from_degrees)},
                     {"to_degrees", {}, collect(test->sectors, &Sector::to_degrees)},
                     {"agrees", {}, collect(test->sectors, &Sector::agrees)}}};
    add_lines(sheet, collect<LineFit>(test->sectors, &Sector::line));
    all.append(std::move(sheet));
  }
  return all;
}

DataTable search_sheet(const SpreadStudy& study) {
  const std::vector<SpreadSetting>& tried = study.spread.tried;
  return {{{"b", {}, collect(tried, &SpreadSetting::b)},
           {"radius", {}, collect(tried, &SpreadSetting::radius)},
           {"r2", {}, collect(tried, &SpreadSetting::r2)}}};
}

Json to_json(const Isotropy& test) {
  return {{"r2", test.r2()},
          {"isotropic", test.isotropic},
          {"slope", test.line.slope},
          {"intercept", test.line.intercept},
          {"sector_count", test.sectors.size()},
          {"agreeing_sectors", std::ranges::count_if(test.sectors, &Sector::agrees)}};
}

}  // namespace

void run_command(const CommonArguments& common, SpreadArguments arguments) {
  Run run(common, "spread", arguments.inputs());
  if (!run.leads()) {
    return;
  }
  run.claim_folder({"positions.csv", "sectors.csv", "search.csv", "report.html"});
  const auto study = std::make_shared<SpreadStudy>(
      read_node_table(run.context(), arguments.nodes, arguments.columns));
  study->outbreak = read_outbreak(run.context(), arguments, study->nodes);
  const SpreadFit& spread = study->spread = fit_spread(run.context(), study->outbreak);

  run.offer("positions.csv", study, position_sheet);
  run.offer("sectors.csv", study, sector_sheet);
  run.offer("search.csv", study, search_sheet);
  run.offer(study, report::spread_report);
  Json summary{{"device", name_of(Device::cpu)},
               {"nodes", study->nodes.ids.size()},
               {"origin", study->nodes.ids[study->outbreak.origin]}};
  summary.update(to_json(spread.manifold));
  summary.update({{"b", spread.best.b},
                  {"radius", spread.best.radius},
                  {"flow_unit", spread.flow_unit},
                  {"geography", to_json(spread.geography)},
                  {"flow_r2", std::pow(spread.flow_alone.r, 2)}});
  run.finish(summary, aligned(report::spread_rows(spread)));
}

}  // namespace cityties::cli
