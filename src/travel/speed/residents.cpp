#include "cityties/residents.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "cityties/travel.hpp"
#include "common/homes.hpp"
#include "core/parallel.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "geometry/places.hpp"

namespace cityties {
namespace {

/// Returns the index of each zone's first resident, followed by the number of residents.
std::vector<std::size_t> first_residents(std::span<const double> population,
                                         std::span<const double> area_km2) {
  std::vector<std::size_t> firsts{0};
  for (std::size_t zone = 0; zone < population.size(); ++zone) {
    if (!(population[zone] >= 0 && area_km2[zone] >= 0 && area_km2[zone] < 1e7)) {
      refuse(
          "Zone {} (counting from 0) has {} people on {} km2. Neither may be negative, and the "
          "area must be under 10 million.",
          zone, population[zone], area_km2[zone]);
    }
    if (static_cast<double>(firsts.back()) + population[zone] > max_zones) {
      refuse("There are more than {} residents, which is the limit. Count zones instead.",
             max_zones);
    }
    firsts.push_back(firsts.back() + static_cast<std::size_t>(std::ceil(population[zone])));
  }
  return firsts;
}

}  // namespace

Residents draw_residents(const Context& context, const Places& places,
                         std::span<const double> population, std::span<const double> area_km2,
                         std::uint64_t seed) {
  check_places(places);
  if (population.size() != places.size() || area_km2.size() != places.size()) {
    refuse("There are {} places, {} populations and {} areas. Give one of each per zone.",
           places.size(), population.size(), area_km2.size());
  }
  const std::vector<std::size_t> firsts = first_residents(population, area_km2);
  const std::size_t count = firsts.back();
  constexpr double bytes_to_count_one = 180;
  require_memory(context, bytes_to_count_one * static_cast<double>(count),
                 fmt::format("Counting {} residents", count));

  Residents residents{
      .zone_count = places.size(),
      .zones = std::vector<std::uint32_t>(count),
      .places = {places.coordinates, std::vector<double>(count), std::vector<double>(count)},
      .population = std::vector<double>(count)};
  const bool in_degrees = places.coordinates == Coordinates::degrees;
  constexpr double degree = std::numbers::pi / 180;
  parallel_for(
      thread_count(context), places.size(), [&](std::uint32_t zone, std::size_t /*thread*/) {
        const double metres = 1.2 * 1000 * std::sqrt(area_km2[zone] / std::numbers::pi);
        const double north_spread = in_degrees ? metres / earth_radius_m / degree : metres;
        const double east_spread =
            in_degrees ? north_spread / std::cos(places.y[zone] * degree) : metres;
        for (std::uint32_t person = 0; person < firsts[zone + 1] - firsts[zone]; ++person) {
          const Offset offset = draw_normal(seed, Purpose::resident, zone, person);
          const double x = places.x[zone] + east_spread * offset.east;
          const double y = places.y[zone] + north_spread * offset.north;
          const std::size_t resident = firsts[zone] + person;
          residents.zones[resident] = zone;
          residents.places.x[resident] = in_degrees ? std::remainder(x, 360) : x;
          residents.places.y[resident] = in_degrees ? std::clamp(y, -90.0, 90.0) : y;
          residents.population[resident] = std::min(1.0, population[zone] - person);
        }
      });
  return residents;
}

Ties sum_to_zones(Ties ties, const Residents& residents) {
  const auto sum = [&](const std::vector<double>& values) {
    if (values.size() != residents.zones.size()) {
      refuse("These are the ties of {} residents, not of {}.", values.size(),
             residents.zones.size());
    }
    std::vector<double> sums(residents.zone_count);
    for (std::size_t resident = 0; resident < values.size(); ++resident) {
      sums[residents.zones[resident]] += values[resident];
    }
    return sums;
  };
  const std::vector<double> people = sum(residents.population);
  for (BudgetTies& result : ties.budgets) {
    result.outgoing = sum(result.outgoing);
    result.incoming = sum(result.incoming);
    std::ranges::transform(result.reachable, residents.population, result.reachable.begin(),
                           std::multiplies{});
    result.reachable = sum(result.reachable);
    std::ranges::transform(result.reachable, people, result.reachable.begin(), std::divides{});
  }
  return ties;
}

}  // namespace cityties
