#include "cityties/analysis/communities.hpp"

#include <algorithm>
#include <cmath>

#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"

namespace cityties::analysis {
namespace {

/// Ten sizes in even ratios, from half the smallest city to 1.5 times the largest.
std::vector<std::size_t> sizes_about(std::span<const TargetCity> targets) {
  constexpr int count = 10;
  const auto [smallest, largest] = std::ranges::minmax(collect(targets, &TargetCity::nodes));
  const double first = std::max(1.0, smallest / 2);
  const double ratio = std::min<double>(1.5 * largest, max_network_nodes) / first;
  return collect<std::size_t>(indices_below(count),
                              [&](double i) { return first * std::pow(ratio, i / (count - 1)); });
}

void compare_cities(const Context& context, const CommunityRequest& request,
                    CommunityStudy& study) {
  SocialCities read = read_social_cities(context, request.edges, request.files, request.columns);
  study.cities = find_communities(context, read.cities, request.options);
  study.ids = std::move(read.ids);
  study.id_sources = std::move(read.id_sources);
  study.city_sources = std::move(read.city_sources);
  study.draws = request.draws;
  for (std::size_t index = 0; const CityCommunities& city : study.cities) {
    study.targets.push_back({city.name, city.members.size(), city.modularity});
    if (const std::size_t all = study.ids[index++].size(); city.members.size() < all) {
      note(context, fmt::format("{}: the giant component has {} of the {} people.", city.name,
                                city.members.size(), all));
    }
  }
  std::ranges::copy(request.targets, std::back_inserter(study.targets));
  std::vector<std::size_t> sizes =
      request.sizes.empty() ? sizes_about(study.targets) : request.sizes;
  std::ranges::sort(sizes);
  for (const CityCommunities& city : study.cities) {
    const auto draw = [&](std::size_t nodes) {
      return draw_ensemble(context, city.blocks, nodes, request.draws, request.options.seed);
    };
    study.replicas.push_back(
        collect<Ensemble>(collect<std::size_t>(study.targets, &TargetCity::nodes), draw));
    study.envelopes.push_back(collect<Ensemble>(sizes, draw));
  }
}

}  // namespace

CommunityStudy communities(const Context& context, const CommunityRequest& request) {
  if (request.edges.empty() && !request.growth) {
    refuse("There are no cities. Give a table of ties for each.");
  }
  if (request.draws < 1 || request.draws > max_ensemble_draws) {
    refuse("{} draws were asked for. Give 1 to {}.", request.draws, max_ensemble_draws);
  }

  CommunityStudy study{.options = request.options};
  if (!request.edges.empty()) {
    compare_cities(context, request, study);
  }
  if (request.growth) {
    study.growth = grow_random_cities(context, {}, request.options);
  }
  return study;
}

Growth growth_to_show(const Context& context, const CommunityStudy& study) {
  if (!study.growth.sizes.empty()) {
    return study.growth;
  }
  return grow_random_cities(context, {.blocks = 30, .unions = 1, .sizes = {1, 2, 3, 5, 10, 20}},
                            study.options);
}

}  // namespace cityties::analysis
