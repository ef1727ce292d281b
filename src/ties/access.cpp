#include "cityties/access.hpp"

#include <utility>

#include "core/refuse.hpp"
#include "ties/count.hpp"
#include "travel/single_rows.hpp"
#include "travel/source.hpp"

namespace cityties {

std::vector<std::vector<double>> count_accessible(const Context& context, const TravelTimes& times,
                                                  std::span<const double> opportunities,
                                                  const TieOptions& options) {
  PopulationRoles roles = whole_population(opportunities, times.zones());
  roles.selves.assign(times.zones(), 0);
  Context unsaved = context;
  unsaved.checkpoint_folder.clear();
  Ties ties = count_ties_among(unsaved, times, std::move(roles),
                               {.budgets = options.budgets,
                                .cities = options.cities,
                                .city_count = options.city_count,
                                .ranking = options.ranking},
                               Incoming::skip);
  std::vector<std::vector<double>> accessible;
  for (BudgetTies& result : ties.budgets) {
    accessible.push_back(std::move(result.reachable));
  }
  return accessible;
}

std::vector<double> minutes_from(const TravelTimes& times, std::size_t zone) {
  if (zone >= times.zones()) {
    refuse("Zone {} was chosen, but the {} zones are numbered from 0.", zone, times.zones());
  }
  SingleRows rows(times.source());
  const std::span<const double> minutes = rows.minutes_from(zone);
  return {minutes.begin(), minutes.end()};
}

std::vector<double> own_minutes(const TravelTimes& times) {
  const TravelSource& source = times.source();
  const TimeScale& scale = source.scale();
  const auto reader = source.reader();
  std::vector<std::byte> diagonal(size_of(scale.type) * source.zones());
  for (std::uint32_t zone = 0; zone < source.zones(); ++zone) {
    const Range own{zone, zone + 1};
    read_whole_rows(*reader, scale.type, {own, own}, &diagonal[size_of(scale.type) * zone]);
  }
  std::vector<double> minutes(source.zones());
  scale.to_minutes(diagonal.data(), scale.largest, minutes);
  return minutes;
}

}  // namespace cityties
