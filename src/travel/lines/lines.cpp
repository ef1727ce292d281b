#include "cityties/lines.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "cpu/lines.hpp"
#include "geometry/points.hpp"
#include "graph/dijkstra.hpp"
#include "travel/lines/station_access.hpp"
#include "travel/network/network.hpp"
#include "travel/source.hpp"

namespace cityties {
namespace {

using Seconds = std::vector<float>;

class LinesSource final : public TravelSource {
 public:
  /// `onward` has the time from each station to each zone, indexed [station][row], with the same
  /// rows as the trips' arrivals.
  LinesSource(std::shared_ptr<const TravelSource> base, TimeScale scale, RailTrips trips,
              std::shared_ptr<const Seconds> onward, Points points)
      : TravelSource(base->zones(), scale),
        base_(std::move(base)),
        onward_(std::move(onward)),
        points_(std::move(points)),
        trips_(std::move(trips)) {}

  [[nodiscard]] SourceCosts costs() const override {
    SourceCosts costs = base_->costs();
    costs.bytes_held += 3.1 * sizeof(float) * static_cast<double>(onward_->size());
    costs.bytes_per_reader += 2.0 * cpu::group_rows * sizeof(double) * zones();
    costs.cpu_ns += 0.5 + trips_.stations / 400.0;
    costs.gpu_ns += 0.01;
    return costs;
  }

  [[nodiscard]] std::unique_ptr<cpu::RowReader> reader() const override {
    return cpu::make_rail_reader(tiled_trips(), [this] { return base_->reader(); });
  }

  [[nodiscard]] std::shared_ptr<cuda::DeviceRows> device_rows(
      const Context& context) const override {
    return cuda::line_rows(tiled_trips(), base_->device_rows(context));
  }

  [[nodiscard]] std::shared_ptr<const TravelSource> select(
      std::span<const std::uint32_t> chosen) const override {
    RailTrips trips{.scale = trips_.scale,
                    .zones = static_cast<std::uint32_t>(chosen.size()),
                    .stations = trips_.stations,
                    .arrivals = trips_.arrivals,
                    .arrival_rows = pick(trips_.arrival_rows, chosen)};
    return std::make_shared<LinesSource>(
        base_->select(chosen), scale(), std::move(trips), onward_,
        Points{pick(points_[0], chosen), pick(points_[1], chosen), pick(points_[2], chosen)});
  }

  /// Puts neighbouring zones together, because a compact tile rules out the most stations.
  void order_for_speed(std::span<std::uint32_t> zones) const override {
    order_by_place(zones, points_[0], points_[1], points_[2]);
  }

  void identify(Fingerprint& fingerprint) const override {
    base_->identify(fingerprint);
    fingerprint.add_all(*trips_.arrivals, trips_.arrival_rows, *onward_,
                        std::array{trips_.scale.ticks_per_base, trips_.scale.ticks_per_second},
                        std::array{trips_.scale.unit_seconds});
  }

 private:
  void fill_tile(std::size_t tile, std::size_t station) const {
    const float* row = &(*onward_)[station * (onward_->size() / trips_.stations)];
    const std::size_t slot = tile * trips_.stations + station;
    const std::span times(&trips_.onward[slot * rail_tile], rail_tile);
    for (std::size_t i = 0; i < rail_tile; ++i) {
      times[i] = row[trips_.arrival_rows[std::min<std::size_t>(tile * rail_tile + i, zones() - 1)]];
    }
    float least = no_trip;
    float most = 0;
#pragma omp simd reduction(min : least) reduction(max : most)
    for (std::size_t i = 0; i < rail_tile; ++i) {
      least = least < times[i] ? least : times[i];
      most = most > times[i] ? most : times[i];
    }
    trips_.least_onward[slot] = least;
    trips_.most_onward[slot] = most;
  }

  /// Returns the trips with their onward times laid out in tiles. Tiles depend on the zones' order,
  /// so this is put off until rows are first wanted.
  const RailTrips& tiled_trips() const {
    std::call_once(tiled_, [this] {
      const std::size_t stations = trips_.stations;
      const std::size_t tiles = (zones() + rail_tile - 1) / rail_tile;
      trips_.onward.resize(tiles * stations * rail_tile);
      trips_.least_onward.resize(tiles * stations);
      trips_.most_onward.resize(tiles * stations);
      // Stations are taken a few at a time, so that their rows stay in cache while every tile picks
      // from them.
      for (std::size_t first = 0; first < stations; first += 8) {
        for (std::size_t tile = 0; tile < tiles; ++tile) {
          for (std::size_t station = first; station < first + 8; ++station) {
            fill_tile(tile, station);
          }
        }
      }
    });
    return trips_;
  }

  std::shared_ptr<const TravelSource> base_;
  std::shared_ptr<const Seconds> onward_;
  Points points_;
  mutable std::once_flag tiled_;
  mutable RailTrips trips_;
};

/// Chooses the common unit of base and rail times. For ticks, it is the coarsest fraction of a
/// second that holds both the base's ticks and whole seconds exactly.
RailScale rail_scale(const TimeScale& base) {
  constexpr std::int64_t second = Duration(std::chrono::seconds(1)).count();
  const double unit_seconds = static_cast<double>(base.unit.count()) / second;
  RailScale scale{.base_type = base.type,
                  .base_seconds = static_cast<float>(unit_seconds / base.steps_per_unit),
                  .longest_seconds = 2e6};
  if (!is_ticks(base.type)) {
    scale.unit_seconds = unit_seconds;
    return scale;
  }
  const std::int64_t common = std::gcd(base.unit.count(), second * base.steps_per_unit);
  const std::int64_t ticks_per_base = base.unit.count() / common;
  const std::int64_t ticks_per_second = second * base.steps_per_unit / common;
  if (ticks_per_second > 1000 || base.largest * static_cast<double>(ticks_per_base) > 2e9) {
    refuse(
        "Lines cannot be added to times that are this long or this finely divided. Name any marker "
        "for no way with `unreachable`, and give times no finer than milliseconds.");
  }
  scale.ticks_per_base = static_cast<std::uint32_t>(ticks_per_base);
  scale.ticks_per_second = static_cast<std::uint32_t>(ticks_per_second);
  return scale;
}

/// Returns the stations that have a link, in rising order.
std::vector<std::uint32_t> used_stations(const RailLines& lines) {
  std::vector<std::uint32_t> used;
  for (const Link& link : lines.links) {
    used.insert(used.end(), {link.from, link.to});
  }
  std::ranges::sort(used);
  used.erase(std::ranges::unique(used).begin(), used.end());
  if (used.size() > max_stations) {
    refuse("The lines join {} stations, past the limit of {}. Give so large a system as `network`.",
           used.size(), max_stations);
  }
  if (used.back() >= lines.stations.size()) {
    refuse("A link names station {}, but the {} stations are numbered from 0.", used.back(),
           lines.stations.size());
  }
  return used;
}

/// Returns the lines as a network whose nodes are the `used` stations, renumbered from 0.
Network rail_network(const RailLines& lines, std::span<const std::uint32_t> used) {
  Network network{
      .nodes = used.size(), .links = lines.links, .places = lines.stations.select(used)};
  for (Link& link : network.links) {
    link.from = std::ranges::lower_bound(used, link.from) - used.begin();
    link.to = std::ranges::lower_bound(used, link.to) - used.begin();
  }
  return network;
}

/// Returns the wait plus the ride between all stations, indexed [tile][from][to in the tile].
Seconds ride_seconds(const Network& network, Duration wait, std::size_t stations) {
  const double wait_seconds = std::chrono::duration<double>(wait).count();
  const graph::Graph graph = graph_of(network);
  graph::Dijkstra search(graph);
  Seconds rides(stations * stations, no_trip);
  for (std::uint32_t from = 0; from < network.nodes; ++from) {
    search.search(from, [&](std::uint32_t to, double ride) {
      if (to != from) {
        rides[(to / rail_tile * stations + from) * rail_tile + to % rail_tile] =
            static_cast<float>(wait_seconds + ride);
      }
      return graph::Step::expand;
    });
  }
  return rides;
}

float longest_of(const Seconds& seconds) {
  float longest = 0;
#pragma omp simd reduction(max : longest)
  for (std::size_t i = 0; i < seconds.size(); ++i) {
    const float time = seconds[i] < no_trip ? seconds[i] : 0;
    longest = longest > time ? longest : time;
  }
  return longest;
}

}  // namespace

JoinedLines join_lines(const Context& context, const TravelTimes& base, const Places& zones,
                       const RailLines& lines) {
  if (lines.links.empty()) {
    return {base};
  }
  if (zones.size() != base.zones() || lines.wait < Duration::zero()) {
    refuse("Lines need a place for each of the {} zones, and a wait of 0 or more.", base.zones());
  }
  const TravelSource& source = base.source();
  const std::vector<std::uint32_t> used = used_stations(lines);
  const Network network = rail_network(lines, used);
  // The count is padded with stations that lead nowhere, so that it fills whole CPU vectors and GPU
  // warps.
  const std::size_t stations = (network.nodes + rail_tile - 1) / rail_tile * rail_tile;
  require_memory(context, 3.1 * sizeof(float) * static_cast<double>(stations * zones.size()),
                 fmt::format("Joining {} zones to {} stations", zones.size(), network.nodes));

  StationAccess ways = find_station_access(context, source, zones, network.places, stations);
  for (StationWalk& walk : ways.walks) {
    walk.station = used[walk.station];
  }
  const Seconds rides = ride_seconds(network, lines.wait, stations);
  Seconds arrivals = std::move(ways.access);
  parallel_chunks(thread_count(context), arrivals.size(), 64 * stations,
                  [&](std::size_t begin, std::size_t end, std::size_t) {
                    cpu::ride(std::span(arrivals).subspan(begin, end - begin), rides, stations);
                  });
  auto onward = std::make_shared<const Seconds>(std::move(ways.egress));

  const RailScale rail = rail_scale(source.scale());
  const double longest_trip =
      std::ceil(
          std::min(1.0001F * (longest_of(arrivals) + longest_of(*onward)), rail.longest_seconds)) +
      1;
  TimeScale scale = source.scale();
  scale.type = rail.type();
  scale.largest = std::max(scale.largest * rail.ticks_per_base,
                           longest_trip * rail.ticks_per_second / rail.unit_seconds);
  if (is_ticks(scale.type)) {
    scale.unit = std::chrono::seconds(1);
    scale.steps_per_unit = rail.ticks_per_second;
  }
  RailTrips trips{.scale = rail,
                  .zones = source.zones(),
                  .stations = static_cast<std::uint32_t>(stations),
                  .arrivals = std::make_shared<const Seconds>(std::move(arrivals)),
                  .arrival_rows = indices_below(zones.size())};
  return {
      TravelTimes(std::make_shared<LinesSource>(source.shared_from_this(), scale, std::move(trips),
                                                std::move(onward), points_of(zones))),
      std::move(ways.walks)};
}

}  // namespace cityties
