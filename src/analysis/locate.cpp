#include "cityties/analysis/locate.hpp"

#include <fmt/format.h>

#include <numeric>

#include "analysis/table_parts.hpp"
#include "core/resources.hpp"

namespace cityties::analysis {
namespace {

DataTable site_table(const LocateStudy& study) {
  DataTable table = node_table(study.places.select(study.cover.sites));
  std::vector<double> gains(study.cover.gains.begin(), study.cover.gains.end());
  table.add("visitors", pick(study.visitors, study.cover.sites));
  table.add("added", gains);
  std::partial_sum(gains.begin(), gains.end(), gains.begin());
  table.add("covered", gains);
  return table;
}

DataTable place_table(const LocateStudy& study) {
  DataTable table = node_table(study.places);
  std::vector<double> is_site(study.visitors.size());
  for (const std::uint32_t site : study.cover.sites) {
    is_site[site] = 1;
  }
  table.add("visitors", study.visitors);
  table.add("site", is_site);
  if (study.layout) {
    add_points(table, "tsne", study.layout->embedded);
    add_points(table, "cartogram", study.layout->centroids);
  }
  return table;
}

}  // namespace

LocateStudy locate(const Context& context, const LocateRequest& request) {
  LocateStudy study{read_node_table(context, request.nodes, request.columns)};
  const Visitors visitors = read_visits(context, request.visits, study.places, request.columns);
  study.visitors = collect(visitors.of_place, &std::vector<std::uint32_t>::size);
  study.users = visitors.places_of_user.size();
  study.cover = choose_sites(
      context, visitors,
      {request.sites, request.exact ? std::optional(request.time_limit) : std::nullopt});

  const auto add_space = [&](const std::string& name, const std::vector<PlanePoint>& points) {
    study.spaces.push_back(
        {name, points, test_uniformity(context, points, study.cover.sites, request.seed)});
  };
  if (study.visitors.size() < min_laid_out_places) {
    note(context, fmt::format("There is no layout, as that takes {} places.", min_laid_out_places));
  } else if (!request.sites_only) {
    const PlaceLayout& layout =
        study.layout.emplace(lay_out_places(context, visitors, request.seed));
    add_space("The cartogram", layout.centroids);
    add_space("t-SNE", layout.embedded);
  }
  if (!study.places.places.empty()) {
    add_space("Geography", kilometres_about(study.places.places));
  }
  return study;
}

Tables tables(const LocateStudy& study) {
  return {{"sites", [&] { return site_table(study); }},
          {"places", [&] { return place_table(study); }}};
}

}  // namespace cityties::analysis
