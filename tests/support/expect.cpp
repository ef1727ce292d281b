#include "support/expect.hpp"

#include <cmath>
#include <cstdlib>

namespace cityties::test {

void OnEachDevice::SetUp() {
  if (GetParam() == Device::gpu && !why_no_gpu().empty()) {
    ASSERT_EQ(std::getenv("CITYTIES_REQUIRE_GPU"), nullptr) << why_no_gpu();
    GTEST_SKIP() << why_no_gpu();
  }
}

testing::AssertionResult are_close(std::span<const double> actual, std::span<const double> expected,
                                   double tolerance) {
  if (actual.size() != expected.size()) {
    return testing::AssertionFailure() << actual.size() << " values, not " << expected.size();
  }
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const bool same =
        actual[i] == expected[i] || (std::isnan(actual[i]) && std::isnan(expected[i]));
    const bool near = std::isfinite(expected[i]) &&
                      std::abs(actual[i] - expected[i]) <= tolerance * std::abs(expected[i]);
    if (!same && !near) {
      return testing::AssertionFailure()
             << "value " << i << " is " << actual[i] << ", not " << expected[i];
    }
  }
  return testing::AssertionSuccess();
}

void expect_matches_reference(const Ties& ties, const City& city, const TieOptions& options) {
  std::vector<bool> seeks(city.population.size(), true);
  for (const std::uint32_t zone : options.buffer_zones) {
    seeks[zone] = false;
  }
  const auto reference_at = [&](Duration budget) {
    return reference::count_ties(city.minutes, city.population, to_minutes(budget), seeks);
  };
  ASSERT_EQ(ties.budgets.size(), options.budgets.size());
  for (std::size_t i = 0; i < options.budgets.size(); ++i) {
    SCOPED_TRACE(format_duration(options.budgets[i]));
    const reference::Ties expected = reference_at(options.budgets[i]);
    EXPECT_NEAR(ties.budgets[i].total, expected.total, 1e-10 * expected.total);
    EXPECT_TRUE(are_close(ties.budgets[i].reachable, expected.reachable, 1e-10));
    EXPECT_TRUE(are_close(ties.budgets[i].outgoing, expected.outgoing, 1e-10));
    EXPECT_TRUE(are_close(ties.budgets[i].incoming, expected.incoming, 1e-7));
  }
  for (std::size_t i = 0; i < options.curve.size(); ++i) {
    double total = 0;
    for (const CityTies& part : ties.cities) {
      total += part.curve.at(i);
    }
    const double expected = reference_at(options.curve[i]).total;
    EXPECT_NEAR(total, expected, 1e-10 * expected) << format_duration(options.curve[i]);
  }
}

void expect_rounded_from(const reference::Matrix& minutes, const reference::Matrix& exact_seconds,
                         double slack_seconds) {
  const std::vector<double> actual = flatten(minutes);
  const std::vector<double> exact = flatten(exact_seconds);
  ASSERT_EQ(actual.size(), exact.size());
  for (std::size_t i = 0; i < exact.size(); ++i) {
    ASSERT_GE(60 * actual[i], exact[i] - slack_seconds) << "pair " << i;
    ASSERT_LE(60 * actual[i], exact[i] + slack_seconds + 1) << "pair " << i;
  }
}

void expect_identical(const Ties& first, const Ties& second) {
  ASSERT_EQ(first.budgets.size(), second.budgets.size());
  ASSERT_EQ(first.cities.size(), second.cities.size());
  for (std::size_t i = 0; i < first.budgets.size(); ++i) {
    EXPECT_EQ(first.budgets[i].total, second.budgets[i].total);
    EXPECT_TRUE(are_close(first.budgets[i].reachable, second.budgets[i].reachable, 0));
    EXPECT_TRUE(are_close(first.budgets[i].outgoing, second.budgets[i].outgoing, 0));
    EXPECT_TRUE(are_close(first.budgets[i].incoming, second.budgets[i].incoming, 0));
  }
  for (std::size_t i = 0; i < first.cities.size(); ++i) {
    EXPECT_TRUE(are_close(first.cities[i].curve, second.cities[i].curve, 0));
  }
}

}  // namespace cityties::test
