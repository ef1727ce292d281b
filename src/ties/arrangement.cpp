#include "ties/arrangement.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/refuse.hpp"
#include "core/vectors.hpp"

namespace cityties {

PopulationRoles Arrangement::arranged(PopulationRoles roles, const TieOptions& options) const {
  for (const std::uint32_t zone : options.buffer_zones) {
    roles.seekers[zone] = 0;
  }
  for (std::vector<double>* part : {&roles.met, &roles.selves, &roles.seekers}) {
    *part = pick(*part, order);
  }
  return roles;
}

Arrangement arrange(const TravelSource& source, const TieOptions& options) {
  const std::uint32_t zones = source.zones();
  const std::size_t last_city = options.cities.empty() ? 0 : std::ranges::max(options.cities);
  const std::size_t cities = std::max(options.city_count, last_city + 1);
  if (cities > zones + options.city_count) {
    refuse("A city is number {}, but there are only {} zones. Number cities from 0.", last_city,
           zones);
  }
  const auto city_of = [&](std::uint32_t zone) {
    return options.cities.empty() ? 0 : options.cities[zone];
  };
  std::vector<std::uint32_t> starts(cities + 1);
  for (std::uint32_t zone = 0; zone < zones; ++zone) {
    ++starts[city_of(zone) + 1];
  }
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());

  std::vector<std::uint32_t> order(zones);
  std::vector<std::uint32_t> next = starts;
  for (std::uint32_t zone = 0; zone < zones; ++zone) {
    order[next[city_of(zone)]++] = zone;
  }
  for (std::size_t city = 0; city < cities; ++city) {
    source.order_for_speed(std::span(order).subspan(starts[city], starts[city + 1] - starts[city]));
  }
  return {.order = std::move(order), .city_starts = std::move(starts)};
}

}  // namespace cityties
