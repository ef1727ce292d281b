#include "cityties/speed_model.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <array>
#include <cmath>

#include "cityties/matrix.hpp"
#include "reference/travel.hpp"
#include "support/cities.hpp"
#include "support/expect.hpp"

namespace cityties::test {
namespace {

CITYTIES_ON_EACH_DEVICE(SpeedModelTimes);

TEST_P(SpeedModelTimes, GivesTheHandWorkedValues) {
  const Places line{
      Coordinates::metres, {530'000, 537'000, 538'000, 530'500, 830'000}, {9, 9, 9, 9, 9}};
  const std::vector<double> from_first =
      minutes_of(context, speed_model(line, parse_speeds("v3")))[0];
  // 7 km = 1 + 2 + 4 takes longer than 8 km. 300 km = 4 + 8 + 32 + 256, the last past the vector.
  const double seven = 1 / 4.0 + 2 / 6.4 + 4 / 10.2;
  const double far = 4 / 10.2 + 8 / 16.4 + 32 / 41.9 + 256 / 107.4;
  const std::vector<double> expected =
      reference::to_minutes({{0, 3600 * seven, 3600 * 8 / 16.4, 450, 3600 * far}})[0];
  EXPECT_EQ(from_first, expected);
}

TEST_P(SpeedModelTimes, KeepsWholeSecondsWholeOnAGrid) {
  Places grid{.coordinates = Coordinates::metres};
  for (int cell = 0; cell < 144; ++cell) {
    const int row = cell / 12;
    grid.x.push_back(431'250 + 1000 * (cell % 12));
    grid.y.push_back(5'411'250 + 1000 * row);
  }
  for (const char* text : {"4km/h", "12km/h", "40km/h", "4,15,30"}) {
    const std::vector<double> speeds = parse_speeds(text);
    EXPECT_EQ(minutes_of(context, speed_model(grid, speeds)),
              reference::to_minutes(reference::speed_seconds(grid, speeds)))
        << text;
  }
}

TEST_P(SpeedModelTimes, FollowsGreatCirclesAtAnyScale) {
  for (const double spread : {0.1, 2.0, 70.0}) {
    Places places = random_places(60, Coordinates::degrees, spread, 1);
    for (double& longitude : places.x) {
      longitude = std::remainder(longitude + 180, 360);  // across the date line
    }
    for (const char* text : {"40km/h", "v2"}) {
      const std::vector<double> speeds = parse_speeds(text);
      expect_rounded_from(minutes_of(context, speed_model(places, speeds)),
                          reference::speed_seconds(places, speeds), spread < 10 ? 0.2 : 30);
    }
  }
}

/// The reference is given the engine's own times, which are written with nothing skipped.
TEST_P(SpeedModelTimes, SkipsOnlyWhatIsOutOfReach) {
  const Places places = random_places(400, Coordinates::metres, 12'000, 2);
  for (const char* text : {"v3", "15km/h"}) {
    const TravelTimes times = speed_model(places, parse_speeds(text));
    const City city{.population = random_city({.zones = 400, .seed = 2}).population,
                    .minutes = minutes_of({.device = Device::cpu}, times)};
    const TieOptions options{
        .budgets = {10min, 31min}, .curve = {40min}, .ranking = Ranking::counting};
    const Ties ties = count_ties(context, times, city.population, options);
    expect_matches_reference(ties, city, options);
    expect_identical(ties, count_ties(context, times, city.population,
                                      {.budgets = options.budgets,
                                       .curve = options.curve,
                                       .ranking = Ranking::sorting}));
  }
}

TEST_P(SpeedModelTimes, WritesRanksAndCountsManyCities) {
  const Places places = random_places(150, Coordinates::degrees, 0.05, 3);
  const TravelTimes times = speed_model(places, parse_speeds("v2"));
  City city{.population = random_city({.zones = 150, .people = People::fractional}).population,
            .minutes = minutes_of(context, times)};
  std::vector<double> ranks;
  compute_matrix(
      context, times, city.population,
      {.kind = MatrixKind::ranks, .budget = 30min, .ranking = Ranking::counting},
      [&](std::size_t, auto block) { ranks.insert(ranks.end(), block.begin(), block.end()); });
  EXPECT_TRUE(are_close(
      ranks, flatten(reference::count_ties(city.minutes, city.population, 30).ranks), 1e-10));

  TieOptions options{
      .budgets = {30min}, .curve = {1h, 9h}, .city_count = 14, .ranking = Ranking::counting};
  for (std::uint32_t zone = 0; zone < 150; ++zone) {
    options.cities.push_back(zone * zone % 13);  // some cities have no zones
  }
  const Ties ties = count_ties(context, times, city.population, options);
  EXPECT_EQ(ties.cities.size(), 14U);
  expect_matches_reference(ties, cut_into_cities(city, options.cities), options);
}

TEST(SpeedModelOnCpu, GivesTheSameTimesWithEveryInstructionSet) {
  const TravelTimes times =
      speed_model(random_places(300, Coordinates::degrees, 0.2, 4), parse_speeds("v1"));
  const Context context{.device = Device::cpu};
  const reference::Matrix best = minutes_of(context, times);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(minutes_of(context, times), best);
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(SpeedModelOnCpu, ReadsSpeedsAndRefusesNonsense) {
  EXPECT_EQ(parse_speeds("40 km/h"), std::vector{40.0});
  EXPECT_EQ(parse_speeds("4,15,33"), (std::vector{4.0, 15.0, 33.0}));
  EXPECT_EQ(parse_speeds("1, 10m/s"), (std::vector{3.6, 36.0}));
  EXPECT_TRUE(is_refused([] { return parse_speeds("1,10m/s"); }, "one as 1.10m/s"));
  EXPECT_EQ(parse_speeds("V2").back(), 42.2);
  for (const char* text : {"40", "v4", "fast", "4,,5", "4knots"}) {
    EXPECT_TRUE(is_refused([&] { return parse_speeds(text); }, "is not a speed")) << text;
  }
  const Places pole{.x = {0}, .y = {91}};
  const Places wide{Coordinates::metres, {0, 2e7}, {0, 0}};
  EXPECT_TRUE(is_refused([&] { return speed_model(pole, std::array{4.0}); }, "latitude"));
  EXPECT_TRUE(is_refused([&] { return speed_model(wide, std::array{4.0}); }, "span 20000 km"));
  EXPECT_TRUE(is_refused([&] { return speed_model(wide, std::array{0.0}); }, "between 0.1"));
}

}  // namespace
}  // namespace cityties::test
