#include <algorithm>
#include <cmath>

#include "cityties/locate.hpp"
#include "core/parallel.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "statistics/averages.hpp"
#include "statistics/inference.hpp"
#include "statistics/shuffle.hpp"

namespace cityties {
namespace {

double mean_distance_to_nearest(std::vector<PlanePoint> sites) {
  std::ranges::sort(sites, {}, &PlanePoint::x);
  std::vector<double> nearest(sites.size(), HUGE_VAL);
  for (std::size_t i = 0; i < sites.size(); ++i) {
    for (const int way : {-1, 1}) {
      for (std::size_t j = i + way;
           j < sites.size() && std::abs(sites[j].x - sites[i].x) < nearest[i]; j += way) {
        const PlanePoint apart{sites[j].x - sites[i].x, sites[j].y - sites[i].y};
        nearest[i] = std::min(nearest[i], std::sqrt(apart.x * apart.x + apart.y * apart.y));
      }
    }
  }
  return mean_of(nearest);
}

/// With cells of side d, 2 d sqrt(sites / area) is 2 sqrt(sites / occupied cells).
double uniformity_index(std::span<const PlanePoint> places, std::span<const std::uint32_t> sites) {
  const double side = mean_distance_to_nearest(pick(places, sites));
  if (side == 0) {
    return 0;
  }
  const PlanePoint corner{std::ranges::min(places, {}, &PlanePoint::x).x,
                          std::ranges::min(places, {}, &PlanePoint::y).y};
  auto cells = collect<std::pair<double, double>>(places, [&](PlanePoint place) {
    return std::pair(std::floor((place.x - corner.x) / side),
                     std::floor((place.y - corner.y) / side));
  });
  std::ranges::sort(cells);
  return 2 * std::sqrt(1.0 * sites.size() / (std::ranges::unique(cells).begin() - cells.begin()));
}

}  // namespace

Uniformity test_uniformity(const Context& context, std::span<const PlanePoint> places,
                           std::span<const std::uint32_t> sites, std::uint64_t seed) {
  constexpr std::size_t draws = 200;
  if (sites.size() < 2) {
    return {NAN, NAN, {NAN, NAN}};
  }
  if (std::ranges::max(sites) >= places.size() || sites.size() > places.size()) {
    refuse("The sites must be different ones among the {} places.", places.size());
  }
  std::vector<double> random(draws);
  parallel_for(thread_count(context), draws, [&](std::size_t turn, std::size_t /*thread*/) {
    random[turn] = uniformity_index(
        places, draw_distinct(seed, Purpose::sites, turn, sites.size(), places.size()));
  });
  return {uniformity_index(places, sites), mean_of(random), middle_interval(random)};
}

}  // namespace cityties
