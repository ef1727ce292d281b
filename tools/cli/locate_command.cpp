#include <cmath>

#include "cli/commands.hpp"
#include "cli/sheets.hpp"
#include "core/resources.hpp"
#include "report/mobility_reports.hpp"

namespace cityties::cli {
namespace {

using report::LocateStudy;

DataTable site_sheet(const LocateStudy& study) {
  DataTable sheet = node_sheet(study.places.select(study.cover.sites));
  std::vector<double> gains(study.cover.gains.begin(), study.cover.gains.end());
  sheet.add("visitors", pick(study.visitors, study.cover.sites));
  sheet.add("added", gains);
  std::partial_sum(gains.begin(), gains.end(), gains.begin());
  sheet.add("covered", gains);
  return sheet;
}

DataTable place_sheet(const LocateStudy& study) {
  DataTable sheet = node_sheet(study.places);
  std::vector<double> is_site(study.visitors.size());
  for (const std::uint32_t site : study.cover.sites) {
    is_site[site] = 1;
  }
  sheet.add("visitors", study.visitors);
  sheet.add("site", is_site);
  if (study.layout) {
    add_points(sheet, "tsne", study.layout->embedded);
    add_points(sheet, "cartogram", study.layout->centroids);
  }
  return sheet;
}

Json summary_of(const LocateStudy& study) {
  const Cover& cover = study.cover;
  Json summary{{"device", name_of(Device::cpu)},
               {"users", study.users},
               {"places", study.visitors.size()},
               {"covered", cover.covered},
               {"greedy_covered", cover.greedy_covered},
               {"bound", cover.bound},
               {"gap", cover.gap()},
               {"sites", pick(study.places.ids, cover.sites)},
               {"uniformity", study.layout ? study.spaces[0].uniformity.index : NAN},
               {"misplaced_area", study.layout ? study.layout->misplaced_area : NAN},
               {"spaces", Json::array()}};
  for (const auto& [name, points, uniformity] : study.spaces) {
    summary["spaces"].push_back({{"name", name},
                                 {"uniformity", uniformity.index},
                                 {"random_mean", uniformity.random_mean},
                                 {"random_interval", to_json(uniformity.random_interval)}});
  }
  return summary;
}

}  // namespace

void run_command(const CommonArguments& common, LocateArguments arguments) {
  Run run(common, "locate", arguments.inputs());
  if (!run.leads()) {
    return;
  }
  run.claim_folder({"sites.csv", "places.csv", "report.html"});
  const Context& context = run.context();
  const auto study =
      std::make_shared<LocateStudy>(read_node_table(context, arguments.nodes, arguments.columns));
  const Visitors visitors =
      read_visits(context, arguments.visits, study->places, arguments.columns);
  study->visitors = collect(visitors.of_place, &std::vector<std::uint32_t>::size);
  study->users = visitors.places_of_user.size();
  study->cover = choose_sites(
      context, visitors,
      {arguments.sites, arguments.exact ? std::optional(arguments.time_limit) : std::nullopt});

  const auto add_space = [&](const std::string& name, const std::vector<PlanePoint>& points) {
    study->spaces.push_back(
        {name, points, test_uniformity(context, points, study->cover.sites, arguments.seed)});
  };
  if (study->visitors.size() < min_laid_out_places) {
    note(context, fmt::format("There is no layout, as that takes {} places.", min_laid_out_places));
  } else if (!arguments.sites_only) {
    const PlaceLayout& layout =
        study->layout.emplace(lay_out_places(context, visitors, arguments.seed));
    add_space("The cartogram", layout.centroids);
    add_space("t-SNE", layout.embedded);
  }
  if (!study->places.places.empty()) {
    add_space("Geography", kilometres_about(study->places.places));
  }
  run.offer("sites.csv", study, site_sheet);
  run.offer("places.csv", study, place_sheet);
  run.offer(study, report::locate_report);
  run.finish(summary_of(*study),
             report::cover_verdict(*study) + '\n' +
                 (study->spaces.empty() ? "" : '\n' + aligned(report::uniformity_rows(*study))));
}

}  // namespace cityties::cli
