#include "cityties/lines.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>

#include "cityties/access.hpp"
#include "cityties/speed_model.hpp"
#include "reference/travel.hpp"
#include "support/cities.hpp"
#include "support/expect.hpp"

namespace cityties::test {
namespace {

CITYTIES_ON_EACH_DEVICE(Lines);

/// Some of the stations have no link, and some links lead one way only.
RailLines random_lines(std::uint32_t stations, double spread) {
  RailLines lines{.stations = random_places(stations, Coordinates::metres, spread, 9), .wait = 90s};
  std::mt19937 random(stations);
  for (std::uint32_t link = 0; link < 2 * stations; ++link) {
    const auto from = static_cast<std::uint32_t>(random() % stations);
    const auto to = static_cast<std::uint32_t>(random() % stations);
    lines.links.push_back({from, to, static_cast<double>(random() % 3000) / 10});
  }
  return lines;
}

reference::Matrix in_seconds(reference::Matrix minutes) {
  for (std::vector<double>& row : minutes) {
    std::ranges::transform(row, row.begin(), [](double time) { return 60 * time; });
  }
  return minutes;
}

/// Each time is the base's as it stands, or a trip by rail rounded up, whichever is shorter.
void expect_better_of(const reference::Matrix& minutes, const reference::Matrix& base_minutes,
                      const Places& zones, const RailLines& lines) {
  const std::vector<double> actual = flatten(minutes);
  const std::vector<double> base = flatten(base_minutes);
  const std::vector<double> rail =
      flatten(reference::rail_seconds(in_seconds(base_minutes), zones, lines));
  int by_rail = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const auto rounded = [&](double slack) {
      return std::min(base[i], std::ceil(rail[i] + slack) / 60);
    };
    ASSERT_GE(actual[i], rounded(-0.02) * (1 - 1e-6)) << "pair " << i;
    ASSERT_LE(actual[i], rounded(0.02) * (1 + 1e-6)) << "pair " << i;
    by_rail += actual[i] < 0.99 * base[i] ? 1 : 0;
  }
  EXPECT_GT(by_rail, 100);
}

TEST_P(Lines, GivesTheHandWorkedValues) {
  // At 6 km/h the zones are 0, 10 and 200 minutes along a road. Stations stand 100 m, so 100 s on
  // foot, from the second and the third, and a train runs one way between them in 600.5 s.
  const Places zones{Coordinates::metres, {0, 1000, 20'000}, {0, 0, 0}};
  const RailLines lines{{Coordinates::metres, {1000, 20'000}, {100, 100}}, {{0, 1, 600.5}}, 5min};
  const TravelTimes times = add_lines(context, speed_model(zones, std::array{6.0}), zones, lines);
  EXPECT_EQ(minutes_of(context, times),
            (reference::Matrix{{0, 10, 1701 / 60.0}, {10, 0, 1101 / 60.0}, {200, 190, 0}}));
  EXPECT_EQ(minutes_from(times, 1), (std::vector{10.0, 0.0, 1101 / 60.0}));
}

TEST_P(Lines, UseTheBestOfThreeConnectedZonesAndLeaveOwnTimes) {
  // The east station is 100 m from zone 1, which has no trips, and 200, 300, 400 and 500 m from
  // zones 2 to 5. Zone 5 is the fourth of those, so it goes by way of zone 4, a minute off.
  constexpr double none = std::numeric_limits<double>::infinity();
  const Places zones{Coordinates::metres, {0, 9100, 9200, 9300, 9400, 9500}, {0, 0, 0, 0, 0, 0}};
  const std::vector<double> minutes{99,   none, 90,   90,   90,   90,    //
                                    none, 5,    none, none, none, none,  //
                                    90,   none, 99,   30,   30,   30,    //
                                    90,   none, 30,   99,   30,   30,    //
                                    90,   none, 30,   30,   99,   1,     //
                                    90,   none, 30,   30,   1,    99};
  const RailLines lines{{Coordinates::metres, {0, 9000, 9000}, {0, 0, 0}},
                        {{0, 1, 600}, {1, 0, 600}, {1, 2, 1}}};
  const JoinedLines joined =
      join_lines(context, stored_matrix(context, view_of(minutes, 6)).times, zones, lines);
  const reference::Matrix times = minutes_of(context, joined.times);
  EXPECT_EQ(times[0], (std::vector{99.0, none, 800 / 60.0, 900 / 60.0, 1000 / 60.0, 1060 / 60.0}));
  EXPECT_EQ(times[1], (std::vector{none, 5.0, none, none, none, none}));
  EXPECT_EQ(times[2][2], 99);
  EXPECT_EQ(times[2][3], 501 / 60.0);
  ASSERT_EQ(joined.walks.size(), 9);
  for (std::uint32_t i = 0; i < 3; ++i) {
    const StationWalk walk = joined.walks[3 + i];
    EXPECT_EQ(std::tuple(walk.station, walk.zone, walk.metres),
              std::tuple(1, 2 + i, 200 + 100 * i));
  }
}

TEST_P(Lines, PassOverZonesWithNoTrips) {
  const Places zones = random_places(45, Coordinates::metres, 500, 5);
  const RailLines lines = random_lines(12, 500);
  reference::Matrix minutes = random_city({.zones = 45, .seed = 5}).minutes;
  // Every third zone has no trip out, and every sixth none in either.
  for (std::size_t zone = 0; zone < 45; zone += 3) {
    for (std::size_t other = 0; other < 45; ++other) {
      minutes[zone][other] = other != zone ? HUGE_VAL : 0;
      minutes[other][zone] = zone % 6 == 0 ? minutes[zone][other] : minutes[other][zone];
    }
  }
  const std::vector<double> values = flatten(minutes);
  const TravelTimes base = stored_matrix(context, view_of(values, 45)).times;
  expect_better_of(minutes_of(context, add_lines(context, base, zones, lines)), minutes, zones,
                   lines);
}

TEST_P(Lines, JoinASpeedModel) {
  const Places zones = random_places(70, Coordinates::metres, 6000, 1);
  const RailLines lines = random_lines(40, 6000);
  const std::vector<double> speeds = parse_speeds("v1");
  const TravelTimes base = speed_model(zones, speeds);
  const TravelTimes times = add_lines(context, base, zones, lines);
  const City city{random_city({.zones = 70}).population, minutes_of(context, times)};
  expect_better_of(city.minutes, minutes_of(context, base), zones, lines);

  // Counting skips stations by the budget too, and takes the zones in another order.
  TieOptions options{.budgets = {40min}, .curve = {55min}};
  for (std::uint32_t zone = 0; zone < 70; ++zone) {
    options.cities.push_back(zone % 5 == 0 ? 0 : 1);
  }
  expect_matches_reference(count_ties(context, times, city.population, options),
                           cut_into_cities(city, options.cities), options);
}

TEST_P(Lines, JoinStoredTimesOfEveryType) {
  const Places zones = random_places(37, Coordinates::metres, 500, 2);
  const RailLines lines = random_lines(8, 500);
  for (const int steps : {1, 100, 0, -1}) {
    City city = random_city({.zones = 37, .steps_per_minute = steps, .seed = 2});
    const std::vector<double> values = flatten(city.minutes);
    const std::vector<float> single(values.begin(), values.end());
    const TravelTimes base =
        stored_matrix(context, steps < 0 ? view_of(single, 37) : view_of(values, 37)).times;
    const TravelTimes times = add_lines(context, base, zones, lines);
    expect_better_of(minutes_of(context, times), city.minutes, zones, lines);
    city.minutes = minutes_of(context, times);
    const TieOptions options{.budgets = {30min}};
    expect_matches_reference(count_ties(context, times, city.population, options), city, options);
  }
}

TEST_P(Lines, JoinANetwork) {
  const Network streets = random_streets(30, 3);
  std::vector<Attachment> homes;
  for (std::uint32_t node = 0; node < 900; node += 19) {
    homes.push_back({node, node % 5 * 1.7});
  }
  const Places zones = random_places(homes.size(), Coordinates::metres, 50, 3);
  RailLines lines = random_lines(16, 50);
  lines.wait = 0s;
  const TravelTimes base = network_times(context, streets, homes);
  expect_better_of(minutes_of(context, add_lines(context, base, zones, lines)),
                   minutes_of(context, base), zones, lines);
}

TEST(LinesOnCpu, RefuseWhatCannotFit) {
  const Places zones = random_places(1000, Coordinates::metres, 500, 4);
  const TravelTimes base = speed_model(zones, std::array{4.0});
  const auto adding = [&](const RailLines& lines, std::size_t memory_bytes) {
    return [=] { return add_lines({.memory_bytes = memory_bytes}, base, zones, lines); };
  };
  EXPECT_TRUE(is_refused(adding(random_lines(3000, 500), 0), "past the limit"));
  EXPECT_TRUE(is_refused(adding(random_lines(100, 500), 500'000), "needs about"));
  EXPECT_TRUE(is_refused(adding({zones, {{0, 1000, 1}}}, 0), "station 1000"));
}

}  // namespace
}  // namespace cityties::test
