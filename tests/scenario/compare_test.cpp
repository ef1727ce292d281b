#include "cityties/compare.hpp"

#include <gtest/gtest.h>

#include <array>
#include <numeric>

#include "cityties/access.hpp"
#include "reference/travel.hpp"
#include "support/cities.hpp"
#include "support/expect.hpp"

namespace cityties::test {
namespace {

CITYTIES_ON_EACH_DEVICE(Compare);

Comparison compare_cities(const Context& context, const City& base, const City& scenario,
                          const CompareOptions& options) {
  const std::array scenarios{Case{times_of(context, scenario), scenario.population}};
  return compare(context, {times_of(context, base), base.population}, scenarios, options);
}

std::vector<std::uint64_t> zone_pairs(const BudgetChange& change) {
  std::vector<std::uint64_t> counts;
  for (const PairCount& count : change.pairs) {
    counts.push_back(count.zone_pairs);
  }
  return counts;
}

TEST_P(Compare, GivesTheHandWorkedValues) {
  // The second zone now reaches the third in 8 minutes, which puts the first further down its list.
  // The third takes a minute longer to the second.
  City faster = hand_worked_city();
  faster.minutes[1][2] = 8;
  faster.minutes[2][1] = 6;
  const CompareOptions options{.ties = {.budgets = {15min}, .curve = {5min, 9min, 30min}},
                               .prior = BudgetPrior{830s, 15min}};
  const ScenarioTies result =
      compare_cities(context, hand_worked_city(), faster, options).scenarios[0];
  const double gained = 1.0 / 4 + 1.0 / 5 + 1.0 / 6;
  EXPECT_NEAR(result.budgets[0].percent, 100 * gained / (419.0 / 60), 1e-10);
  EXPECT_NEAR(result.prior_percent.value_or(0), result.budgets[0].percent, 1e-10);
  EXPECT_TRUE(
      are_close(result.curve_percent, std::array{-75 / 4.25, 1300 / 12.0 / 4.25, 0.0}, 1e-12));
  EXPECT_EQ(result.peak, 1U);
  EXPECT_EQ(result.ties.cities[0].curve.size(), 3U);
  EXPECT_EQ(zone_pairs(result.budgets[0]), (std::vector<std::uint64_t>{1, 0, 1, 0}));
  EXPECT_NEAR(result.budgets[0].pairs[0].person_pairs, 3, 1e-12);
  EXPECT_NEAR(result.budgets[0].pairs[2].person_pairs, 2, 1e-12);
  EXPECT_EQ(result.slower_pairs, 1U);
}

TEST_P(Compare, GivesExactlyZeroForIdenticalCases) {
  const City city = random_city({.zones = 40, .steps_per_minute = 0, .people = People::fractional});
  const CompareOptions options{.ties = {.budgets = {1h}, .curve = {2h}},
                               .prior = BudgetPrior{1h, 70min}};
  const Comparison comparison = compare_cities(context, city, city, options);
  const ScenarioTies& result = comparison.scenarios[0];
  expect_identical(comparison.base, result.ties);
  EXPECT_EQ(result.budgets[0].percent, 0);
  EXPECT_EQ(result.prior_percent, 0);
  EXPECT_EQ(zone_pairs(result.budgets[0]), std::vector<std::uint64_t>(4));
  EXPECT_EQ(result.slower_pairs, 0U);
}

std::array<PairCount, pair_change_kinds> reference_pairs(const City& base, const City& scenario,
                                                         double budget, const Places& places,
                                                         double step_km) {
  const auto before = reference::count_ties(base.minutes, base.population, budget).probabilities;
  const auto after =
      reference::count_ties(scenario.minutes, scenario.population, budget).probabilities;
  std::array<PairCount, pair_change_kinds> counts{};
  for (std::size_t a = 0; a < places.size(); ++a) {
    for (std::size_t b = 0; b < places.size(); ++b) {
      const double people =
          scenario.population[a] * std::max(0.0, scenario.population[b] - (a == b ? 1 : 0));
      const bool was = base.minutes[a][b] <= budget;
      const bool is = scenario.minutes[a][b] <= budget;
      const std::array kinds{!was && is, was && is && after[a][b] > before[a][b] * (1 + 1e-10),
                             was && is && before[a][b] > after[a][b] * (1 + 1e-10), was && !is};
      for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
        if (kinds[kind] && people > 0) {
          const double km = reference::metres_apart(places, a, places, b) / 1000;
          ++counts[kind].zone_pairs;
          counts[kind].person_pairs_by_length.at(static_cast<std::size_t>(km / step_km)) += people;
        }
      }
    }
  }
  return counts;
}

TEST_P(Compare, CountsPairsAsTheReferenceDoes) {
  for (const int steps : {10, 0}) {
    const City base = random_city({.zones = 45, .seed = 1});
    City scenario = random_city(
        {.zones = 45, .steps_per_minute = steps, .people = People::fractional, .seed = 2});
    std::copy_n(base.minutes.begin(), 10, scenario.minutes.begin());
    const CompareOptions options{.ties = {.budgets = {70min, 20min}},
                                 .places = random_places(45, Coordinates::degrees, 0.1, 3)};
    context.verify = true;
    const Comparison comparison = compare_cities(context, base, scenario, options);
    for (std::size_t i = 0; i < 2; ++i) {
      const auto expected = reference_pairs(base, scenario, to_minutes(options.ties.budgets[i]),
                                            options.places, comparison.length_step_km);
      for (std::size_t kind = 0; kind < pair_change_kinds; ++kind) {
        const PairCount& count = comparison.scenarios[0].budgets[i].pairs[kind];
        EXPECT_EQ(count.zone_pairs, expected[kind].zone_pairs);
        EXPECT_TRUE(
            are_close(count.person_pairs_by_length, expected[kind].person_pairs_by_length, 1e-6));
      }
    }
    const std::vector<double> before = flatten(base.minutes);
    const std::vector<double> after = flatten(scenario.minutes);
    EXPECT_EQ(comparison.scenarios[0].slower_pairs,
              std::transform_reduce(after.begin(), after.end(), before.begin(), 0U, std::plus{},
                                    std::greater{}));
  }
}

TEST_P(Compare, CountsOpportunitiesInReach) {
  const auto accessible =
      count_accessible(context, times_of(context, hand_worked_city()), std::array{0.5, 20.0, 300.0},
                       {.budgets = {15min, 0min}});
  EXPECT_EQ(accessible, (reference::Matrix{{320.5, 20.5, 320}, {0.5, 20, 300}}));
}

}  // namespace
}  // namespace cityties::test
