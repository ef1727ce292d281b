// What must hold of any city, whatever its ties are.

#include <numeric>
#include <random>

#include "core/vectors.hpp"
#include "support/expect.hpp"

namespace cityties::test {
namespace {

CITYTIES_ON_EACH_DEVICE(TieProperties);

/// Whole and fractional people, on times with and without a grid.
std::vector<City> some_cities() {
  std::vector<City> cities;
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    cities.push_back(random_city({.zones = 20 + 7 * seed,
                                  .steps_per_minute = static_cast<int>(seed % 2),
                                  .people = seed < 2 ? People::whole : People::fractional,
                                  .seed = seed}));
  }
  return cities;
}

BudgetTies ties_of(const Context& context, const City& city, Duration budget = 50min) {
  return count_ties(context, times_of(context, city), city.population, {.budgets = {budget}})
      .budgets[0];
}

TEST_P(TieProperties, AsManyAreReceivedAsAreMade) {
  for (const City& city : some_cities()) {
    const BudgetTies ties = ties_of(context, city);
    EXPECT_NEAR(std::reduce(ties.outgoing.begin(), ties.outgoing.end()) / ties.total, 1, 1e-10);
    EXPECT_NEAR(std::reduce(ties.incoming.begin(), ties.incoming.end()) / ties.total, 1, 1e-10);
  }
}

TEST_P(TieProperties, ScalingTheTimesWithTheBudgetChangesNothing) {
  for (City city : some_cities()) {
    const BudgetTies before = ties_of(context, city);
    for (std::vector<double>& row : city.minutes) {
      add_scaled(6, std::vector(row), row);
    }
    EXPECT_TRUE(are_close(ties_of(context, city, 350min).incoming, before.incoming, 1e-12));
  }
}

TEST_P(TieProperties, SplittingAZoneWhereItStandsKeepsTheTotal) {
  for (City city : some_cities()) {
    const std::size_t zone = std::ranges::max_element(city.population) - city.population.begin();
    city.minutes[zone][zone] = 7;
    const double before = ties_of(context, city).total;
    ASSERT_GE(city.population[zone], 2.25);
    city.population[zone] -= 1.25;
    city.population.push_back(1.25);
    for (std::vector<double>& row : city.minutes) {
      row.push_back(row[zone]);
    }
    city.minutes.push_back(city.minutes[zone]);
    EXPECT_NEAR(ties_of(context, city).total / before, 1, 1e-10);
  }
}

TEST_P(TieProperties, AFasterNetworkNeverLowersOutgoingTies) {
  std::mt19937_64 random(1);
  for (City city : some_cities()) {
    const BudgetTies before = ties_of(context, city);
    for (std::vector<double>& row : city.minutes) {
      for (double& minutes : row) {
        minutes /= minutes < never && random() % 3 == 0 ? 2 : 1;
      }
    }
    const BudgetTies after = ties_of(context, city);
    EXPECT_TRUE(std::ranges::equal(after.outgoing, before.outgoing, std::greater_equal{}));
    EXPECT_GT(after.total, before.total);
  }
}

}  // namespace
}  // namespace cityties::test
