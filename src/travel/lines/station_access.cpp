#include "travel/lines/station_access.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <optional>

#include "common/lines.hpp"
#include "core/parallel.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "geometry/places.hpp"
#include "travel/single_rows.hpp"

namespace cityties {
namespace {

/// Calls take(origin, seconds) for each of the origins, counting from 0, with its times to the
/// destinations. One thread takes each run of `chunk` origins.
template <class Take>
void for_each_row(const TravelSource& source, Range origins, Range destinations, int threads,
                  std::size_t chunk, const Take& take) {
  const TimeScale& scale = source.scale();
  const double seconds_per_value = 60 * scale.to_minutes(1);
  const std::size_t width = destinations.size();
  std::vector<std::unique_ptr<cpu::RowReader>> readers(threads);
  const auto read_chunk = [&](std::uint32_t begin, std::uint32_t end, std::size_t thread) {
    if (!readers[thread]) {
      readers[thread] = source.reader();
    }
    with_time_type(scale.type, [&]<class Time>(Time) {
      std::vector<Time> row(width);
      std::vector<float> seconds(width);
      for (std::uint32_t i = begin; i < end; ++i) {
        const std::uint32_t origin = origins.begin + i;
        read_whole_rows(*readers[thread], scale.type, {{origin, origin + 1}, destinations},
                        row.data());
        std::ranges::transform(row, seconds.begin(), [&](Time time) {
          const auto known = static_cast<float>(time * seconds_per_value);
          return time < no_way<Time> && known < no_trip ? known : no_trip;
        });
        take(i, std::span(seconds));
      }
    });
  };
  parallel_chunks(threads, origins.size(), chunk, read_chunk);
}

/// Returns the walks between each station and its nearest candidate zones. Every station gets
/// three, unless there are fewer candidates.
std::vector<StationWalk> walks_to(const Places& stations, const Places& zones,
                                  std::span<const std::uint32_t> candidates) {
  const std::size_t each = std::min(zones_per_station, candidates.size());
  std::vector<StationWalk> walks;
  for (const Nearest nearest : find_nearest(stations, zones.select(candidates), each)) {
    walks.push_back({.station = static_cast<std::uint32_t>(walks.size() / each),
                     .zone = candidates[nearest.index],
                     .metres = nearest.metres,
                     .seconds = nearest.metres * 3.6 / station_walk_km_per_hour});
  }
  return walks;
}

/// Finds the times to and from the stations through these walks. Returns nothing if one of the
/// walks' zones turns out not to be connected.
std::optional<StationAccess> access_through(std::vector<StationWalk> walks,
                                            const TravelSource& base, std::size_t padded_stations,
                                            int threads) {
  const std::size_t zones = base.zones();
  StationAccess found{.access = std::vector(zones * padded_stations, no_trip),
                      .egress = std::vector(zones * padded_stations, no_trip),
                      .walks = {}};
  if (walks.empty()) {
    return found;
  }
  // Only the times between the walks' zones and all zones are needed. In a selection that lists the
  // former before the latter they are one rectangle, which any source can make.
  std::vector<std::uint32_t> listed = collect<std::uint32_t>(walks, &StationWalk::zone);
  std::ranges::copy(indices_below(zones), std::back_inserter(listed));
  const auto both = base.select(listed);
  const Range of_walks{0, static_cast<std::uint32_t>(walks.size())};
  const Range of_zones{of_walks.end, both->zones()};
  const std::vector<float> walk_seconds = collect<float>(walks, &StationWalk::seconds);
  std::vector<std::atomic<bool>> is_connected(walks.size());

  const auto add_egress = [&](std::uint32_t walk, std::span<float> seconds) {
    float& own = seconds[walks[walk].zone];
    own = no_trip;
    is_connected[walk] = std::ranges::any_of(seconds, [](float time) { return time < no_trip; });
    own = 0;
    float* egress = &found.egress[walks[walk].station * zones];
    const float on_foot = walk_seconds[walk];
    for (std::size_t zone = 0; zone < zones; ++zone) {
      egress[zone] = std::min(egress[zone], on_foot + seconds[zone]);
    }
  };
  // All the walks of a station must go to the same thread, since they update the same times.
  const std::size_t walks_each = walks.size() / (walks.back().station + 1);
  for_each_row(*both, of_walks, of_zones, threads, walks_each * cpu::task_rows, add_egress);

  const auto add_access = [&](std::uint32_t zone, std::span<float> seconds) {
    float* access = &found.access[zone * padded_stations];
    for (std::size_t walk = 0; walk < walks.size(); ++walk) {
      const bool is_own = walks[walk].zone == zone;
      if (!is_connected[walk] && !is_own && seconds[walk] < no_trip) {
        is_connected[walk] = true;
      }
      float& best = access[walks[walk].station];
      best = std::min(best, (is_own ? 0 : seconds[walk]) + walk_seconds[walk]);
    }
  };
  for_each_row(*both, of_zones, of_walks, threads, cpu::task_rows, add_access);

  if (!std::ranges::all_of(is_connected, [](const auto& one) { return one.load(); })) {
    return std::nullopt;
  }
  found.walks = std::move(walks);
  return found;
}

/// Returns the zones that have a trip to or from another. This reads every row.
std::vector<std::uint32_t> connected_zones(const TravelSource& base, int threads) {
  const std::size_t zones = base.zones();
  std::vector<std::optional<SingleRows>> readers(threads);
  std::vector<std::vector<std::uint8_t>> has_trip(threads, std::vector<std::uint8_t>(zones));
  const auto mark = [&](std::uint32_t begin, std::uint32_t end, std::size_t thread) {
    SingleRows& rows = readers[thread] ? *readers[thread] : readers[thread].emplace(base);
    std::vector<std::uint8_t>& marks = has_trip[thread];
    for (std::uint32_t origin = begin; origin < end; ++origin) {
      const std::span<const std::uint8_t> reached = rows.in_reach_from(origin);
      const bool leaves = std::ranges::count(reached, 1) > reached[origin];
      const bool was_reached = marks[origin] != 0;
      std::ranges::transform(marks, reached, marks.begin(), std::bit_or{});
      marks[origin] = was_reached || leaves ? 1 : 0;
    }
  };
  parallel_chunks(threads, zones, cpu::task_rows, mark);
  std::vector<std::uint32_t> connected = indices_below(zones);
  std::erase_if(connected, [&](std::size_t zone) {
    return std::ranges::none_of(has_trip, [&](const auto& marks) { return marks[zone] != 0; });
  });
  return connected;
}

}  // namespace

StationAccess find_station_access(const Context& context, const TravelSource& base,
                                  const Places& zones, const Places& stations,
                                  std::size_t padded_stations) {
  const int threads = thread_count(context);
  const auto through = [&](std::span<const std::uint32_t> candidates) {
    return access_through(walks_to(stations, zones, candidates), base, padded_stations, threads);
  };
  // Usually the very nearest zones are connected, and their own trips show it. Trying them first
  // saves reading every row.
  if (std::optional<StationAccess> found = through(indices_below(zones.size()))) {
    return std::move(*found);
  }
  return through(connected_zones(base, threads)).value_or(StationAccess());
}

}  // namespace cityties
