#include "cityties/samples.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <numeric>
#include <random>

#include "support/cities.hpp"
#include "support/expect.hpp"

namespace cityties::test {
namespace {

CITYTIES_ON_EACH_DEVICE(EstimateTies);

TEST_P(EstimateTies, FollowsThePapersEquationsByHand) {
  // 3 points for 30 people, so alpha = 10. Within 15 minutes n = (3, 2, 2), each with itself.
  const Ties ties = estimate_ties(context, times_of(context, hand_worked_city()), 30,
                                  Estimator::paper, {.budgets = {15min}, .curve = {1h}});
  EXPECT_NEAR(ties.budgets[0].total, 30 * (std::log(5) + std::log(12) / 3) + 6 / (7.0 / 3), 1e-12);
  EXPECT_NEAR(ties.cities[0].curve[0], 30 * (std::log(5) + std::log(18) / 3) + 6 / (8.0 / 3),
              1e-12);
  const std::array outgoing{10 * std::log(16), 10 * std::log(11), 10 * std::log(11)};
  EXPECT_TRUE(are_close(ties.budgets[0].outgoing, outgoing, 1e-14));
  // Every pair in reach has sample rank 0. The second point is the end of two, the others of one.
  const double quarter = std::reduce(outgoing.begin(), outgoing.end()) / 4;
  EXPECT_TRUE(
      are_close(ties.budgets[0].incoming, std::array{quarter, 2 * quarter, quarter}, 1e-14));
}

TEST_P(EstimateTies, WeighsIncomingTiesByTheSampleRank) {
  const City city{.population = {}, .minutes = {{0, 1, 2}, {9, 0, 9}, {9, 9, 0}}};
  const Ties ties =
      estimate_ties(context, times_of(context, city), 30, Estimator::paper, {.budgets = {5min}});
  EXPECT_EQ(ties.budgets[0].incoming[0], 0);
  EXPECT_NEAR(ties.budgets[0].incoming[1] / ties.budgets[0].incoming[2], 25.5 / 15.5, 1e-14);
}

TEST_P(EstimateTies, IsExactWhenEverybodyIsSampled) {
  const City city = random_city({.zones = 40, .people = People::one_each, .seed = 1});
  const TieOptions options{.budgets = {45min}, .curve = {20min}};
  expect_matches_reference(
      estimate_ties(context, times_of(context, city), 40, Estimator::unbiased, options), city,
      options);
}

TEST(EstimateTiesOnCpu, ComesCloserToTheFullCountThanEquation10) {
  constexpr std::size_t people = 1200;
  std::mt19937 random(2);
  std::normal_distribution<double> kilometres(0, 6);
  std::vector<std::array<double, 2>> homes(people);
  for (auto& home : homes) {
    home = {kilometres(random), kilometres(random)};
  }
  City city{.population = std::vector<double>(people, 1), .minutes = {}};
  for (const auto& from : homes) {
    std::vector<double>& row = city.minutes.emplace_back();
    for (const auto& to : homes) {
      row.push_back(5 * std::hypot(from[0] - to[0], from[1] - to[1]));
    }
  }
  const Context context{.device = Device::cpu};
  const TieOptions options{.budgets = {1h}};
  const TravelTimes times = times_of(context, city);
  std::vector<std::uint32_t> sample(150);
  std::iota(sample.begin(), sample.end(), 0);
  const auto error_of = [&](Estimator estimator) {
    return estimate_ties(context, times.select(sample), people, estimator, options)
                   .budgets[0]
                   .total /
               count_ties(context, times, city.population, options).budgets[0].total -
           1;
  };
  EXPECT_LT(std::abs(error_of(Estimator::unbiased)), 0.015);
  EXPECT_LT(error_of(Estimator::paper), -0.03);
  EXPECT_TRUE(
      is_refused([&] { return estimate_ties(context, times, 100, Estimator::unbiased, options); },
                 "cannot be a sample"));
}

}  // namespace
}  // namespace cityties::test
