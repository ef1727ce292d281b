#include "common/tie_probability.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "common/ranking.hpp"
#include "reference/ties.hpp"
#include "ties/tally.hpp"

namespace cityties::test {
namespace {

TEST(TieProbability, IsEquation8ForOnePerson) {
  for (const double closer : {0.0, 1.0, 13.0, 14.0, 263.0, 264.0, 1e4, 1e7, 1e11}) {
    EXPECT_NEAR(tie_probability(closer, closer + 1) * (closer + 2), 1, 1e-11) << closer;
  }
}

TEST(TieProbability, MatchesTheReferenceOverTwentyOrdersOfMagnitude) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> exponent(-9, 11);
  for (int trial = 0; trial < 20'000; ++trial) {
    const double closer = std::pow(10, exponent(random));
    const double through = closer + std::pow(10, exponent(random));
    const double expected =
        reference::tie_probability(closer, static_cast<long double>(through) - closer);
    ASSERT_NEAR(tie_probability(closer, through) / expected, 1, 2e-11) << closer << " " << through;
    ASSERT_NEAR(ties_per_person(through) / (through * reference::tie_probability(0, through)), 1,
                1e-12);
  }
}

TEST(FixedPoint, RoundsAsTheLibraryDoes) {
  std::mt19937_64 random(2);
  std::uniform_real_distribution<double> exponent(-3, 62.9);
  for (int trial = 0; trial < 20'000; ++trial) {
    const double value = std::exp2(exponent(random));
    ASSERT_EQ(round_to_fixed(value), static_cast<FixedTies>(std::llrint(value))) << value;
  }
}

}  // namespace
}  // namespace cityties::test
