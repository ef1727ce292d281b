#include "ties/arrangement.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "core/refuse.hpp"
#include "travel/selection.hpp"

namespace cityties {

Crowd Arrangement::arranged(Crowd crowd, const TieOptions& options) const {
  for (const std::uint32_t zone : options.buffer_zones) {
    crowd.seekers[zone] = 0;
  }
  for (std::vector<double>* part : {&crowd.met, &crowd.selves, &crowd.seekers}) {
    *part = pick(*part, order);
  }
  return crowd;
}

Arrangement arrange(const TravelSource& source, const TieOptions& options) {
  struct Entry {
    std::uint64_t locality;
    std::uint32_t city;
    std::uint32_t zone;
  };
  std::vector<Entry> entries(source.zones());
  for (std::uint32_t zone = 0; zone < source.zones(); ++zone) {
    entries[zone] = {source.locality_key(zone), options.cities.empty() ? 0 : options.cities[zone],
                     zone};
  }
  std::ranges::sort(entries, {},
                    [](Entry entry) { return std::tuple(entry.city, entry.locality, entry.zone); });

  const std::size_t cities = std::max(options.city_count, entries.back().city + std::size_t{1});
  if (cities > source.zones() + options.city_count) {
    refuse("A city is number {}, but there are only {} zones. Number cities from 0.", cities - 1,
           source.zones());
  }
  Arrangement arrangement{.order = {}, .city_starts = std::vector<std::uint32_t>(cities + 1)};
  arrangement.order.reserve(entries.size());
  for (const Entry& entry : entries) {
    arrangement.order.push_back(entry.zone);
    ++arrangement.city_starts[entry.city + 1];
  }
  std::vector<std::uint32_t>& starts = arrangement.city_starts;
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
  return arrangement;
}

}  // namespace cityties
