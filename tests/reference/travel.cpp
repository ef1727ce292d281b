#include "reference/travel.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace cityties::reference {

double metres_apart(const Places& from, std::size_t a, const Places& to, std::size_t b) {
  if (from.coordinates == Coordinates::metres) {
    return std::hypot(to.x[b] - from.x[a], to.y[b] - from.y[a]);
  }
  constexpr double degree = std::numbers::pi / 180;
  const auto haversine = [](double degrees) { return std::pow(std::sin(degrees * degree / 2), 2); };
  const double sum = haversine(to.y[b] - from.y[a]) + std::cos(from.y[a] * degree) *
                                                          std::cos(to.y[b] * degree) *
                                                          haversine(to.x[b] - from.x[a]);
  return 2 * 6'371'008.8 * std::asin(std::sqrt(sum));
}

Matrix speed_seconds(const Places& places, std::span<const double> km_per_hour) {
  Matrix seconds(places.size());
  for (std::size_t a = 0; a < places.size(); ++a) {
    for (std::size_t b = 0; b < places.size(); ++b) {
      const double km = metres_apart(places, a, places, b) / 1000;
      const auto whole = static_cast<int>(km);
      double hours = (km - whole) / km_per_hour[0];
      for (std::size_t bit = 0; bit < 16; ++bit) {
        hours += (whole & (1 << bit)) / km_per_hour[std::min(bit, km_per_hour.size() - 1)];
      }
      seconds[a].push_back(3600 * hours);
    }
  }
  return seconds;
}

Matrix network_seconds(const Network& network, std::span<const Attachment> zones) {
  constexpr double never = std::numeric_limits<double>::infinity();
  std::vector<std::vector<Link>> leaving(network.nodes);
  for (const Link& link : network.links) {
    leaving[link.from].push_back(link);
  }
  Matrix seconds;
  for (const Attachment& origin : zones) {
    std::vector<double> best(network.nodes, never);
    std::vector<double> open(network.nodes, never);
    best[origin.node] = open[origin.node] = 0;
    while (std::ranges::min(open) < never) {
      const std::size_t node = std::ranges::min_element(open) - open.begin();
      open[node] = never;
      for (const Link& link : leaving[node]) {
        if (best[node] + link.seconds < best[link.to]) {
          best[link.to] = open[link.to] = best[node] + link.seconds;
        }
      }
    }
    std::vector<double>& row = seconds.emplace_back();
    for (const Attachment& end : zones) {
      row.push_back(&end == &origin ? 0 : origin.walk_seconds + best[end.node] + end.walk_seconds);
    }
  }
  return seconds;
}

namespace {

/// The three nearest zones that have a trip to or from another, with the metres to each.
std::vector<std::pair<double, std::size_t>> zones_of_station(const Matrix& base_seconds,
                                                             const Places& zones,
                                                             const Places& stations,
                                                             std::size_t station) {
  std::vector<std::pair<double, std::size_t>> nearest;
  for (std::size_t zone = 0; zone < zones.size(); ++zone) {
    bool is_connected = false;
    for (std::size_t other = 0; other < zones.size(); ++other) {
      const double quickest = std::min(base_seconds[zone][other], base_seconds[other][zone]);
      is_connected = is_connected || (other != zone && std::isfinite(quickest));
    }
    if (is_connected) {
      nearest.emplace_back(metres_apart(stations, station, zones, zone), zone);
    }
  }
  std::ranges::sort(nearest);
  nearest.resize(std::min<std::size_t>(nearest.size(), 3));
  return nearest;
}

}  // namespace

Matrix rail_seconds(const Matrix& base_seconds, const Places& zones, const RailLines& lines) {
  constexpr double never = std::numeric_limits<double>::infinity();
  const std::size_t stations = lines.stations.size();
  std::vector<Attachment> platforms;
  Matrix access(zones.size(), std::vector(stations, never));
  Matrix egress = access;
  for (std::uint32_t station = 0; station < stations; ++station) {
    platforms.push_back({station, 0});
    // At 3.6 km/h a metre takes a second.
    for (const auto& [walk, via] : zones_of_station(base_seconds, zones, lines.stations, station)) {
      for (std::size_t zone = 0; zone < zones.size(); ++zone) {
        double& there = access[zone][station];
        double& back = egress[zone][station];
        there = std::min(there, walk + (zone == via ? 0 : base_seconds[zone][via]));
        back = std::min(back, walk + (zone == via ? 0 : base_seconds[via][zone]));
      }
    }
  }
  const Matrix rides = network_seconds({.nodes = stations, .links = lines.links}, platforms);
  const double wait = std::chrono::duration<double>(lines.wait).count();
  Matrix seconds(zones.size(), std::vector(zones.size(), never));
  for (std::size_t a = 0; a < zones.size(); ++a) {
    for (std::size_t b = 0; b < zones.size(); ++b) {
      for (std::size_t on = 0; on < stations; ++on) {
        for (std::size_t off = 0; off < stations; ++off) {
          const double trip = access[a][on] + wait + rides[on][off] + egress[b][off];
          seconds[a][b] = on != off && a != b ? std::min(seconds[a][b], trip) : seconds[a][b];
        }
      }
    }
  }
  return seconds;
}

Matrix to_minutes(Matrix seconds) {
  for (std::vector<double>& row : seconds) {
    for (double& time : row) {
      time = std::max(0.0, std::ceil(time - 1e-6)) / 60;
    }
  }
  return seconds;
}

}  // namespace cityties::reference
