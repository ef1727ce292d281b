#include "analysis/demo_city.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>

#include "statistics/philox.hpp"

namespace cityties::analysis {
namespace {

/// Kilometres from the old town.
struct Spot {
  double east;
  double north;
};

double km_between(Spot from, Spot to) {
  return std::hypot(to.east - from.east, to.north - from.north);
}

struct Centre {
  const char* name;
  Spot spot;
  double peak_people;
  double radius_km;
  double jobs_per_person;
};

constexpr std::array<Centre, 6> centres{{{"Old Town", {0, 1.5}, 1500, 3.4, 1.1},
                                         {"Westgate", {-9, 3}, 800, 2.3, 0.3},
                                         {"Northfield", {3.5, 8}, 750, 2.2, 0.4},
                                         {"Eastmere", {10, 2.5}, 700, 2.2, 0.3},
                                         {"Southbank", {-2, -5}, 950, 2.5, 0.25},
                                         {"Docklands", {7, -7}, 850, 2.2, 0.5}}};
constexpr double spacing_km = 0.4;
constexpr double river_half_width_km = 0.36;
constexpr std::array bridges_east_km{-8.0, -0.4};

/// How far north of the river's middle a spot is.
double north_of_river(Spot spot) {
  return spot.north + 1.7 - 1.3 * std::sin(spot.east / 2.9) + 0.1 * spot.east;
}

double people_near(const Centre& centre, Spot spot) {
  return centre.peak_people *
         std::exp(-std::pow(km_between(centre.spot, spot) / centre.radius_km, 1.3));
}

/// The city lies on the equator at longitude 0, which is open sea.
std::array<double, 2> in_degrees(Spot spot) {
  constexpr double km_per_degree = earth_radius_m / 1000 * std::numbers::pi / 180;
  const auto rounded = [](double km) { return std::round(km / km_per_degree * 1e6) / 1e6; };
  return {rounded(spot.east), rounded(spot.north)};
}

Outline hexagon(Spot middle) {
  Ring ring;
  for (int corner = 0; corner <= 6; ++corner) {
    const double angle = std::numbers::pi * (2 * (corner % 6) + 1) / 6;
    const double radius = spacing_km / std::numbers::sqrt3;
    ring.push_back(in_degrees(
        {middle.east + radius * std::cos(angle), middle.north + radius * std::sin(angle)}));
  }
  return {{ring}};
}

class LinkTable {
 public:
  void add_both_ways(const std::string& one, const std::string& other, double minutes) {
    from_.insert(from_.end(), {one, other});
    to_.insert(to_.end(), {other, one});
    minutes_.insert(minutes_.end(), 2, std::round(100 * minutes) / 100);
  }

  [[nodiscard]] DataTable sheet() const {
    return {{{"from", from_}, {"to", to_}, {"minutes", {}, minutes_}}};
  }

 private:
  std::vector<std::string> from_;
  std::vector<std::string> to_;
  std::vector<double> minutes_;
};

/// Streets join each cell to those of its neighbours that come before it. The river's cells are
/// left out, save at the bridges.
void add_zones_and_streets(DemoCity& city) {
  constexpr int reach = 42;
  std::map<std::pair<int, int>, std::string> cells;
  std::vector<std::string> districts;
  std::vector<double> people;
  std::vector<double> jobs;
  LinkTable streets;
  for (int row = -reach; row <= reach; ++row) {
    for (int column = -2 * reach; column <= 2 * reach; ++column) {
      const Spot spot{spacing_km * (column + row / 2.0),
                      spacing_km * row * std::numbers::sqrt3 / 2};
      const RandomWords words = draw(1, Purpose::demo, row + reach, column + 2 * reach);
      double density = 0;
      double work = 0;
      for (const Centre& centre : centres) {
        density += people_near(centre, spot);
        work += centre.jobs_per_person * people_near(centre, spot);
      }
      const bool in_river = std::abs(north_of_river(spot)) < river_half_width_km;
      const bool on_bridge = std::ranges::any_of(
          bridges_east_km, [&](double east) { return std::abs(spot.east - east) < 0.25; });
      if (density < 75 || (in_river && !on_bridge)) {
        continue;
      }
      const std::string id = fmt::format("Z{:04}", cells.size() + 1);
      for (const std::pair neighbour :
           {std::pair(row, column - 1), {row - 1, column}, {row - 1, column + 1}}) {
        if (const auto cell = cells.find(neighbour); cell != cells.end()) {
          const double km_per_hour =
              19 - std::min(7.0, density / 170);  // slower where it is crowded
          streets.add_both_ways(cell->second, id,
                                60 * spacing_km / km_per_hour * (0.8 + 0.6 * to_uniform(words.c)));
        }
      }
      cells[{row, column}] = id;
      const bool is_empty = in_river || to_uniform(words.b) < 0.015;
      people.push_back(is_empty ? 0 : std::round(density * (0.6 + 0.8 * to_uniform(words.a))));
      jobs.push_back(is_empty ? 0 : std::round(work * (0.5 + to_uniform(words.d))));
      districts.emplace_back(std::ranges::max(centres, {}, [&](const Centre& centre) {
                               return people_near(centre, spot);
                             }).name);
      city.zones.ids.push_back(id);
      city.zones.outlines.push_back(hexagon(spot));
    }
  }
  city.zone_table = {{{"id", city.zones.ids},
                      {"district", districts},
                      {"population", {}, people},
                      {"jobs", {}, jobs}}};
  city.streets = streets.sheet();
}

void add_rail(DemoCity& city) {
  using Stops = std::vector<std::pair<std::string, Spot>>;
  const Stops metro{{"Westgate", {-9, 3}},  {"Mill Lane", {-6.2, 2.9}}, {"University", {-3.2, 2.2}},
                    {"Old Town", {0, 1.5}}, {"Market", {3.3, 1.9}},     {"Hospital", {6.8, 2.1}},
                    {"Eastmere", {10, 2.5}}};
  const Stops new_line{{"Docklands", {7, -7}},    {"Ferry Road", {4.2, -5.4}},
                       {"Wharf", {1.6, -3.2}},    {"Old Town", {0, 1.5}},
                       {"Park Hill", {1.5, 4.8}}, {"Northfield", {3.5, 8}}};
  std::map<std::string, Spot> stations;
  const auto links_along = [&](const Stops& stops) {
    LinkTable links;
    stations.insert(stops.begin(), stops.end());
    for (std::size_t i = 1; i < stops.size(); ++i) {
      constexpr double km_per_hour = 50;
      constexpr double dwell_minutes = 0.7;
      links.add_both_ways(
          stops[i - 1].first, stops[i].first,
          dwell_minutes + 60 * km_between(stops[i - 1].second, stops[i].second) / km_per_hour);
    }
    return links.sheet();
  };
  city.metro = links_along(metro);
  city.new_line = links_along(new_line);
  for (const auto& [name, spot] : stations) {
    const auto [lon, lat] = in_degrees(spot);
    city.stations.append({{{"id", {name}}, {"lon", {}, {lon}}, {"lat", {}, {lat}}}});
  }
}

}  // namespace

DemoCity generate_demo_city() {
  DemoCity city;
  add_zones_and_streets(city);
  add_rail(city);
  return city;
}

}  // namespace cityties::analysis
