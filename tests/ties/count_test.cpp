#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <random>

#include "cityties/ties.hpp"
#include "core/vectors.hpp"
#include "support/cities.hpp"
#include "support/expect.hpp"

namespace cityties::test {
namespace {

CITYTIES_ON_EACH_DEVICE(CountTies);

Ties count(const Context& context, const City& city, const TieOptions& options) {
  return count_ties(context, times_of(context, city), city.population, options);
}

TEST_P(CountTies, GivesTheHandWorkedValues) {
  for (const Ranking ranking : {Ranking::counting, Ranking::sorting}) {
    const Ties ties = count(context, hand_worked_city(), {.budgets = {15min}, .ranking = ranking});
    EXPECT_EQ(ties.device, context.device);
    EXPECT_EQ(ties.ranking, ranking);
    EXPECT_EQ(ties.population, 6);
    EXPECT_TRUE(are_close(ties.budgets[0].reachable, std::array{5.0, 2.0, 3.0}, 0));
    EXPECT_TRUE(are_close(ties.budgets[0].outgoing, std::array{2.9, 5.0 / 6, 3.25}, 1e-12));
    EXPECT_TRUE(are_close(ties.budgets[0].incoming, std::array{11.0 / 6, 1.225, 3.925}, 1e-12));
    EXPECT_NEAR(ties.budgets[0].local(1), (5.0 / 6 + 1.225) / 2, 1e-12);
  }
}

TEST_P(CountTies, MatchesTheReferenceAtAwkwardSizes) {
  const TieOptions options{.budgets = {60min, 0min, 20min, 60min}, .curve = {5min, 40min, 3h}};
  for (const std::size_t zones : {1, 2, 31, 33, 70}) {
    for (const int steps : {1, 10, 0}) {
      SCOPED_TRACE(testing::Message() << zones << " zones, " << steps << " steps");
      const City city = random_city({.zones = zones, .steps_per_minute = steps, .seed = zones});
      const Ties ties = count(context, city, options);
      EXPECT_EQ(ties.ranking, steps == 0 ? Ranking::sorting : Ranking::counting);
      expect_matches_reference(ties, city, options);
    }
  }
}

TEST_P(CountTies, TakesFractionalAndHugePopulations) {
  for (const People people : {People::fractional, People::billions, People::one_each}) {
    const City city = random_city({.zones = 45, .people = people, .seed = 5});
    for (const Ranking ranking : {Ranking::counting, Ranking::sorting}) {
      const TieOptions options{.budgets = {50min}, .curve = {2h}, .ranking = ranking};
      expect_matches_reference(count(context, city, options), city, options);
    }
  }
}

/// Past two rounds of the widest block, and against the CPU's other method.
TEST_P(CountTies, TakesRowsLongerThanABlock) {
  constexpr std::size_t zones = 2100;
  std::mt19937 random(6);
  std::vector<std::uint16_t> minutes(zones * zones);
  std::ranges::generate(minutes, [&] { return random() % 200; });
  std::vector<double> population(zones);
  std::ranges::generate(population, [&] { return random() % 50; });
  const TravelTimes times = stored_matrix(context, view_of(minutes, zones)).times;
  const TieOptions options{.budgets = {30min}};
  const Ties sorted = count_ties({.device = Device::cpu}, times, population,
                                 {.budgets = options.budgets, .ranking = Ranking::sorting});
  expect_identical(count_ties(context, times, population, options), sorted);
}

TEST_P(CountTies, GivesTheSameBitsByEitherRankingOnAnyThreadsAndDevice) {
  const City city =
      random_city({.zones = 90, .steps_per_minute = 60, .people = People::fractional});
  TieOptions options{.budgets = {25min, 50min}, .curve = {10min, 100min}};
  const Ties first = count({.device = Device::cpu, .threads = 1}, city, options);
  for (const Ranking ranking : {Ranking::counting, Ranking::sorting}) {
    options.ranking = ranking;
    context.threads = 3;
    expect_identical(count(context, city, options), first);
  }
}

TEST_P(CountTies, RanksTimesThatDifferInTheirLastBit) {
  City city = random_city({.zones = 40, .seed = 7});
  std::mt19937 random(7);
  for (std::vector<double>& row : city.minutes) {
    for (double& minutes : row) {
      minutes = 10.123 + static_cast<double>(random() % 9) * 0x1p-49;
    }
    row[random() % 40] = -0.0;
    row[random() % 40] = 0.0;
  }
  const TieOptions options{.budgets = {5min, 11min}};
  expect_matches_reference(count(context, city, options), city, options);
}

TEST_P(CountTies, CountsATimeEqualToTheBudget) {
  for (const double other : {7.0, 7.123456}) {  // on a grid of tenths, and on none
    const std::vector<double> minutes{0, 5.8, other, 0};
    const std::vector<float> single(minutes.begin(), minutes.end());
    for (const MatrixView& view : {view_of(minutes, 2), view_of(single, 2)}) {
      const Ties ties = count_ties(context, stored_matrix(context, view).times,
                                   std::array{1.0, 1.0}, {.budgets = {348s, 347s}});
      EXPECT_NEAR(ties.budgets[0].total, 0.5, 1e-14);
      EXPECT_EQ(ties.budgets[1].total, 0);
    }
  }
}

TEST_P(CountTies, GivesCurvesWithoutBudgets) {
  const City city = random_city({.zones = 30, .steps_per_minute = 60, .seed = 8});
  for (const Ranking ranking : {Ranking::counting, Ranking::sorting}) {
    const TieOptions options{.curve = parse_duration_range("0s:130min:5min"), .ranking = ranking};
    expect_matches_reference(count(context, city, options), city, options);
  }
}

TEST_P(CountTies, LetsBufferZonesBeReachedButNotSeek) {
  const City city = random_city({.zones = 30, .seed = 9});
  const TieOptions options{.budgets = {45min}, .buffer_zones = {0, 7, 29}};
  const Ties ties = count(context, city, options);
  expect_matches_reference(ties, city, options);
  const std::vector<double>& people = city.population;
  EXPECT_EQ(ties.population,
            std::reduce(people.begin(), people.end()) - people[0] - people[7] - people[29]);
}

TEST_P(CountTies, KeepsTiesWithinEachCity) {
  const City region = random_city({.zones = 75, .seed = 10});
  TieOptions options{.budgets = {30min, 1h}, .curve = {90min}};
  for (std::uint32_t zone = 0; zone < 75; ++zone) {
    options.cities.push_back(zone == 40 ? 3 : zone * zone % 7 % 3);
  }
  const City apart = cut_into_cities(region, options.cities);
  for (const Ranking ranking : {Ranking::counting, Ranking::sorting}) {
    options.ranking = ranking;
    const Ties ties = count(context, region, options);
    expect_matches_reference(ties, apart, options);
    ASSERT_EQ(ties.cities.size(), 4U);
    EXPECT_EQ(ties.cities[3].population, region.population[40]);
    EXPECT_DOUBLE_EQ(ties.cities[3].totals[1], ties.budgets[1].outgoing[40]);
  }
}

TEST_P(CountTies, StreamsRowsInSmallBatchesUnderAMemoryLimit) {
  const City city = random_city({.zones = 200, .seed = 11});
  const TieOptions options{.budgets = {45min}};
  context.memory_bytes = 70'000;
  expect_matches_reference(count(context, city, options), city, options);
  context.memory_bytes = 10'000;
  EXPECT_TRUE(is_refused([&] { return count(context, city, options); }, "needs about"));
}

TEST_P(CountTies, IgnoresTheOrderOfZones) {
  const City city = random_city({.zones = 50, .seed = 12});
  std::vector<std::uint32_t> order(50);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, std::mt19937(12));
  const TieOptions options{.budgets = {45min}};
  const BudgetTies plain = count(context, city, options).budgets[0];
  const BudgetTies shuffled = count_ties(context, times_of(context, city).select(order),
                                         pick(city.population, order), options)
                                  .budgets[0];
  EXPECT_EQ(shuffled.total, plain.total);
  EXPECT_EQ(shuffled.incoming, pick(plain.incoming, order));
  EXPECT_NEAR(std::reduce(plain.incoming.begin(), plain.incoming.end()) / plain.total, 1, 1e-10);
}

TEST_P(CountTies, GivesNoTiesWhereNobodyLives) {
  City city = random_city({.zones = 5});
  city.population.assign(5, 0);
  const Ties ties = count(context, city, {.budgets = {1h}});
  EXPECT_EQ(ties.budgets[0].total, 0);
  EXPECT_EQ(ties.budgets[0].incoming, city.population);
}

TEST(CountTiesOnCpu, GivesTheSameBitsWithEveryInstructionSet) {
  const City city =
      random_city({.zones = 300, .steps_per_minute = 10, .people = People::fractional});
  const Context context{.device = Device::cpu};
  const TieOptions options{.budgets = {30min, 1h}};
  const Ties best = count(context, city, options);
  expect_matches_reference(best, city, options);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    expect_identical(count(context, city, options), best);
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(CountTiesOnCpu, RefusesWhatMakesNoSense) {
  const Context context{.device = Device::cpu};
  const TravelTimes times = times_of(context, hand_worked_city());
  const auto counting = [&](const std::vector<double>& population, const TieOptions& options) {
    return [=, &context, &times] { return count_ties(context, times, population, options); };
  };
  const TieOptions hour{.budgets = {1h}};
  EXPECT_TRUE(is_refused(counting({1, 2}, hour), "2 populations for 3 zones"));
  EXPECT_TRUE(is_refused(counting({1, -2, 3}, hour), "Zone 1"));
  EXPECT_TRUE(is_refused(counting({1, 2, std::nan("")}, hour), "Zone 2"));
  EXPECT_TRUE(is_refused(counting({1, 2, 1e13}, hour), "past the limit"));
  EXPECT_TRUE(is_refused(counting({1, 2, 3}, {}), "No budget"));
  EXPECT_TRUE(is_refused(counting({1, 2, 3}, {.budgets = {-1h}}), "not between"));
  EXPECT_TRUE(is_refused(counting({1, 2, 3}, {.budgets = {1h}, .cities = {0, 9, 2}}), "number 9"));
}

TEST(CountTiesOnCpu, ReportsRisingProgressAndStopsWhenTheCallbackThrows) {
  const City city = random_city({.zones = 1100});
  const TravelTimes times = times_of({}, city);
  std::vector<double> heard;
  Context context{.device = Device::cpu};
  context.progress = [&](std::string_view /*task*/, double done) { heard.push_back(done); };
  count_ties(context, times, city.population, {.budgets = {1h}});
  EXPECT_GT(heard.size(), 2U);
  EXPECT_TRUE(std::ranges::is_sorted(heard));
  EXPECT_EQ(heard.back(), 1);
  context.progress = [](std::string_view, double) { throw std::domain_error("stop"); };
  EXPECT_THROW(count_ties(context, times, city.population, {.budgets = {1h}}), std::domain_error);
}

}  // namespace
}  // namespace cityties::test
