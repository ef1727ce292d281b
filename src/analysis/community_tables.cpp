#include "cityties/analysis/communities.hpp"
#include "core/vectors.hpp"

namespace cityties::analysis {
namespace {

/// Stacks what `make` gives for each city, after a column of its name.
template <class Make>
DataTable by_city(const CommunityStudy& study, const Make& make) {
  DataTable all;
  for (std::size_t city = 0; city < study.cities.size(); ++city) {
    DataTable table = make(study.cities[city], city);
    table.columns.insert(
        table.columns.begin(),
        {"city", std::vector(table.rows(), study.cities[city].name), {}, study.city_sources});
    all.append(std::move(table));
  }
  return all;
}

std::vector<double> counted_from_one(std::span<const std::uint32_t> indices) {
  return collect(indices, [](double index) { return index + 1; });
}

DataTable city_table(const CommunityStudy& study) {
  using City = CityCommunities;
  const std::vector<City>& cities = study.cities;
  return {
      {{"name", collect<std::string>(cities, &City::name), {}, study.city_sources},
       {"nodes", {}, collect(cities, [](const City& city) { return city.members.size(); })},
       {"edges", {}, collect(cities, &City::ties)},
       {"mean_degree", {}, collect(cities, &City::mean_degree)},
       {"degree_variance", {}, collect(cities, &City::degree_variance)},
       {"clustering", {}, collect(cities, &City::clustering)},
       {"communities", {}, collect(cities, [](const City& city) { return city.blocks.size(); })},
       {"modularity", {}, collect(cities, &City::modularity)},
       {"union_estimate", {}, collect(cities, &City::union_estimate)}}};
}

DataTable member_table(const CommunityStudy& study) {
  return by_city(study, [&](const CityCommunities& city, std::size_t index) {
    return DataTable{{{"node", pick(study.ids[index], city.members), {}, study.id_sources},
                      {"community", {}, counted_from_one(city.community)},
                      {"subcommunity", {}, counted_from_one(city.subcommunity)}}};
  });
}

DataTable block_table(const CommunityStudy& study) {
  return by_city(study, [](const CityCommunities& city, std::size_t /*index*/) {
    return DataTable{{{"community", {}, counted_from_one(indices_below(city.blocks.size()))},
                      {"nodes", {}, collect(city.blocks, &Block::nodes)},
                      {"edges", {}, collect(city.blocks, &Block::ties)},
                      {"modularity", {}, collect(city.blocks, &Block::modularity)},
                      {"internal_share", {}, collect(city.blocks, &Block::internal_share)}}};
  });
}

DataTable split_table(const CommunityStudy& study) {
  return by_city(study, [](const CityCommunities& city, std::size_t /*index*/) {
    return DataTable{{{"communities", {}, counted_from_one(indices_below(city.stages.size()))},
                      {"modularity", {}, collect(city.stages, &SplitStage::modularity)},
                      {"entropy", {}, collect(city.stages, &SplitStage::entropy)}}};
  });
}

DataTable table_of(std::span<const Ensemble> ensembles) {
  return {{{"nodes", {}, collect(ensembles, &Ensemble::nodes)},
           {"blocks", {}, collect(ensembles, &Ensemble::blocks)},
           {"minimum", {}, collect(ensembles, &Ensemble::least)},
           {"low", {}, collect(ensembles, &Ensemble::low)},
           {"median", {}, collect(ensembles, &Ensemble::median)},
           {"high", {}, collect(ensembles, &Ensemble::high)},
           {"maximum", {}, collect(ensembles, &Ensemble::most)}}};
}

DataTable ensemble_table(const CommunityStudy& study) {
  return by_city(study, [&](const CityCommunities& /*city*/, std::size_t index) {
    return table_of(study.envelopes[index]);
  });
}

DataTable replication_table(const CommunityStudy& study) {
  return by_city(study, [&](const CityCommunities& /*city*/, std::size_t index) {
    DataTable table = table_of(study.replicas[index]);
    table.columns.insert(table.columns.begin(),
                         {"target", collect<std::string>(study.targets, &TargetCity::name)});
    table.add("target_modularity", collect(study.targets, &TargetCity::modularity));
    table.add("replicates", collect(indices_below(study.targets.size()), [&](std::size_t target) {
                return study.replicas[index][target].replicates(study.targets[target].modularity);
              }));
    return table;
  });
}

DataTable growth_table(const CommunityStudy& study) {
  using Size = Growth::Size;
  const std::vector<Size>& sizes = study.growth.sizes;
  return {{{"blocks", {}, collect(sizes, &Size::blocks)},
           {"predicted", {}, collect(sizes, &Size::predicted)},
           {"estimated", {}, collect(sizes, &Size::estimated)},
           {"minimum", {}, collect(sizes, &Size::least)},
           {"maximum", {}, collect(sizes, &Size::most)},
           {"repartitioned", {}, collect(sizes, &Size::repartitioned)}}};
}

}  // namespace

Tables tables(const CommunityStudy& study) {
  Tables all;
  if (!study.cities.empty()) {
    all = {{"cities", [&] { return city_table(study); }},
           {"members", [&] { return member_table(study); }},
           {"blocks", [&] { return block_table(study); }},
           {"splits", [&] { return split_table(study); }},
           {"ensembles", [&] { return ensemble_table(study); }},
           {"replication", [&] { return replication_table(study); }}};
  }
  if (!study.growth.sizes.empty()) {
    all["growth"] = [&] { return growth_table(study); };
  }
  return all;
}

}  // namespace cityties::analysis
