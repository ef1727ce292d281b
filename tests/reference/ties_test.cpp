#include "reference/ties.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "support/cities.hpp"
#include "support/expect.hpp"

namespace cityties::test {
namespace {

TEST(ReferenceTies, GivesTheHandWorkedValues) {
  const City city = hand_worked_city();
  const reference::Ties ties = reference::count_ties(city.minutes, city.population, 15);
  EXPECT_TRUE(are_close(ties.outgoing, std::array{2.9, 5.0 / 6, 3.25}, 1e-14));
  EXPECT_TRUE(are_close(ties.incoming, std::array{11.0 / 6, 1.225, 3.925}, 1e-14));
}

/// Plays the four principles out for every order of the attributes, with no formula at all.
TEST(ReferenceTies, IsTheMeanOverAllAttributeOrders) {
  const City city = random_city({.zones = 6, .steps_per_minute = 0, .people = People::one_each});
  std::vector<int> attributes(6);
  std::iota(attributes.begin(), attributes.end(), 0);
  double ties = 0;
  double orders = 0;
  do {
    for (std::size_t i = 0; i < 6; ++i) {
      for (std::size_t j = 0; j < 6; ++j) {
        bool tied = city.minutes[i][j] <= 70 && attributes[j] > attributes[i];
        for (std::size_t k = 0; k < 6; ++k) {
          tied =
              tied && (city.minutes[i][k] >= city.minutes[i][j] || attributes[k] < attributes[j]);
        }
        ties += tied ? 1 : 0;
      }
    }
    ++orders;
  } while (std::ranges::next_permutation(attributes).found);
  EXPECT_NEAR(reference::count_ties(city.minutes, city.population, 70).total, ties / orders, 1e-12);
}

}  // namespace
}  // namespace cityties::test
