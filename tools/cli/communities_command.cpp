#include <algorithm>
#include <cmath>

#include "cli/commands.hpp"
#include "cli/sheets.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"

namespace cityties::cli {
namespace {

struct Study : report::CommunityStudy {
  /// [city][node]
  std::vector<std::vector<std::string>> ids;
};

/// Stacks what `make` gives for each city, after a column of its name.
template <class Make>
DataTable by_city(const Study& study, const Make& make) {
  DataTable all;
  for (std::size_t city = 0; city < study.cities.size(); ++city) {
    DataTable sheet = make(study.cities[city], city);
    sheet.columns.insert(sheet.columns.begin(),
                         {"city", std::vector(sheet.rows(), study.cities[city].name)});
    all.append(std::move(sheet));
  }
  return all;
}

std::vector<double> counted_from_one(std::span<const std::uint32_t> indices) {
  return collect(indices, [](double index) { return index + 1; });
}

DataTable city_sheet(const Study& study) {
  using City = CityCommunities;
  const std::vector<City>& cities = study.cities;
  return {
      {{"name", collect<std::string>(cities, &City::name)},
       {"nodes", {}, collect(cities, [](const City& city) { return city.members.size(); })},
       {"edges", {}, collect(cities, &City::ties)},
       {"mean_degree", {}, collect(cities, &City::mean_degree)},
       {"degree_variance", {}, collect(cities, &City::degree_variance)},
       {"clustering", {}, collect(cities, &City::clustering)},
       {"communities", {}, collect(cities, [](const City& city) { return city.blocks.size(); })},
       {"modularity", {}, collect(cities, &City::modularity)},
       {"union_estimate", {}, collect(cities, &City::union_estimate)}}};
}

DataTable member_sheet(const Study& study) {
  return by_city(study, [&](const CityCommunities& city, std::size_t index) {
    return DataTable{{{"node", pick(study.ids[index], city.members)},
                      {"community", {}, counted_from_one(city.community)},
                      {"subcommunity", {}, counted_from_one(city.subcommunity)}}};
  });
}

DataTable block_sheet(const Study& study) {
  return by_city(study, [](const CityCommunities& city, std::size_t /*index*/) {
    return DataTable{{{"community", {}, counted_from_one(indices_below(city.blocks.size()))},
                      {"nodes", {}, collect(city.blocks, &Block::nodes)},
                      {"edges", {}, collect(city.blocks, &Block::ties)},
                      {"modularity", {}, collect(city.blocks, &Block::modularity)},
                      {"internal_share", {}, collect(city.blocks, &Block::internal_share)}}};
  });
}

DataTable split_sheet(const Study& study) {
  return by_city(study, [](const CityCommunities& city, std::size_t /*index*/) {
    return DataTable{{{"communities", {}, counted_from_one(indices_below(city.stages.size()))},
                      {"modularity", {}, collect(city.stages, &SplitStage::modularity)},
                      {"entropy", {}, collect(city.stages, &SplitStage::entropy)}}};
  });
}

DataTable sheet_of(std::span<const Ensemble> ensembles) {
  return {{{"nodes", {}, collect(ensembles, &Ensemble::nodes)},
           {"blocks", {}, collect(ensembles, &Ensemble::blocks)},
           {"minimum", {}, collect(ensembles, &Ensemble::least)},
           {"low", {}, collect(ensembles, &Ensemble::low)},
           {"median", {}, collect(ensembles, &Ensemble::median)},
           {"high", {}, collect(ensembles, &Ensemble::high)},
           {"maximum", {}, collect(ensembles, &Ensemble::most)}}};
}

DataTable ensemble_sheet(const Study& study) {
  return by_city(study, [&](const CityCommunities& /*city*/, std::size_t index) {
    return sheet_of(study.envelopes[index]);
  });
}

DataTable replication_sheet(const Study& study) {
  return by_city(study, [&](const CityCommunities& /*city*/, std::size_t index) {
    DataTable sheet = sheet_of(study.replicas[index]);
    sheet.columns.insert(
        sheet.columns.begin(),
        {"target", collect<std::string>(study.targets, &report::TargetCity::name)});
    sheet.add("target_modularity", collect(study.targets, &report::TargetCity::modularity));
    sheet.add("replicates", collect(indices_below(study.targets.size()), [&](std::size_t target) {
                return study.replicas[index][target].replicates(study.targets[target].modularity);
              }));
    return sheet;
  });
}

DataTable growth_sheet(const Study& study) {
  using Size = Growth::Size;
  const std::vector<Size>& sizes = study.growth.sizes;
  return {{{"blocks", {}, collect(sizes, &Size::blocks)},
           {"predicted", {}, collect(sizes, &Size::predicted)},
           {"estimated", {}, collect(sizes, &Size::estimated)},
           {"minimum", {}, collect(sizes, &Size::least)},
           {"maximum", {}, collect(sizes, &Size::most)},
           {"repartitioned", {}, collect(sizes, &Size::repartitioned)}}};
}

/// In even ratios, from half the smallest city to half as much again as the largest.
std::vector<std::size_t> sizes_about(std::span<const report::TargetCity> targets) {
  constexpr int count = 10;
  const auto [smallest, largest] =
      std::ranges::minmax(collect(targets, &report::TargetCity::nodes));
  const double first = std::max(1.0, smallest / 2);
  const double ratio = std::min<double>(1.5 * largest, max_network_nodes) / first;
  return collect<std::size_t>(indices_below(count),
                              [&](double i) { return first * std::pow(ratio, i / (count - 1)); });
}

void compare_cities(const Context& context, const CommunityArguments& arguments, Study& study) {
  SocialCities read =
      read_social_cities(context, arguments.edges, arguments.files, arguments.columns);
  study.cities = find_communities(context, read.cities, arguments.options);
  study.ids = std::move(read.ids);
  study.draws = arguments.draws;
  for (std::size_t index = 0; const CityCommunities& city : study.cities) {
    study.targets.push_back({city.name, city.members.size(), city.modularity});
    if (const std::size_t all = study.ids[index++].size(); city.members.size() < all) {
      note(context, fmt::format("{}: the giant component has {} of the {} people.", city.name,
                                city.members.size(), all));
    }
  }
  std::ranges::copy(arguments.targets, std::back_inserter(study.targets));
  std::vector<std::size_t> sizes =
      arguments.sizes.empty() ? sizes_about(study.targets) : arguments.sizes;
  std::ranges::sort(sizes);
  for (const CityCommunities& city : study.cities) {
    const auto draw = [&](std::size_t nodes) {
      return draw_ensemble(context, city.blocks, nodes, arguments.draws, arguments.options.seed);
    };
    study.replicas.push_back(
        collect<Ensemble>(collect<std::size_t>(study.targets, &report::TargetCity::nodes), draw));
    study.envelopes.push_back(collect<Ensemble>(sizes, draw));
  }
}

}  // namespace

void run_command(const CommonArguments& common, CommunityArguments arguments) {
  if (arguments.edges.empty() && !arguments.growth) {
    refuse("There are no cities. Give a table of ties for each.");
  }
  if (arguments.draws < 1 || arguments.draws > max_ensemble_draws) {
    refuse("{} draws were asked for. Give 1 to {}.", arguments.draws, max_ensemble_draws);
  }
  Run run(common, "communities", arguments.inputs());
  if (!run.leads()) {
    return;
  }
  run.claim_folder({"cities.csv", "members.csv", "blocks.csv", "splits.csv", "ensembles.csv",
                    "replication.csv", "growth.csv", "report.html"});
  const auto study = std::make_shared<Study>();
  std::string text;
  if (!arguments.edges.empty()) {
    compare_cities(run.context(), arguments, *study);
    run.offer("cities.csv", study, city_sheet);
    run.offer("members.csv", study, member_sheet);
    run.offer("blocks.csv", study, block_sheet);
    run.offer("splits.csv", study, split_sheet);
    run.offer("ensembles.csv", study, ensemble_sheet);
    run.offer("replication.csv", study, replication_sheet);
    text = aligned(report::city_rows(*study)) + '\n' + aligned(report::replication_rows(*study));
  }
  Json summary{{"device", name_of(Device::cpu)},
               {"cities", to_json(city_sheet(*study))},
               {"replication", to_json(replication_sheet(*study))}};
  if (arguments.growth) {
    study->growth = grow_random_cities(run.context(), {}, arguments.options);
    run.offer("growth.csv", study, growth_sheet);
    summary["growth"] = to_json(growth_sheet(*study));
    text += (text.empty() ? "" : "\n") + aligned(report::growth_rows(study->growth));
  }
  // The report's figure needs only a small experiment.
  run.offer(study, [threads = run.context().threads, options = arguments.options](Study shown) {
    if (shown.growth.sizes.empty()) {
      shown.growth =
          grow_random_cities({.threads = threads},
                             {.blocks = 30, .unions = 1, .sizes = {1, 2, 3, 5, 10, 20}}, options);
    }
    return report::communities_report(shown);
  });
  run.finish(summary, text);
}

}  // namespace cityties::cli
