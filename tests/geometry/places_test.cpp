#include "geometry/places.hpp"

#include <gtest/gtest.h>

#include <numbers>

namespace cityties::test {
namespace {

TEST(Places, AreAQuarterCircleApartFromTheEquatorToThePole) {
  const Places places{Coordinates::degrees, {30, 0}, {0, 90}};
  EXPECT_NEAR(metres_between(position_of(places, 0), position_of(places, 1), places.coordinates),
              earth_radius_m * std::numbers::pi / 2, 1e-6);
}

TEST(Places, FindTheFirstOfEquallyNearCandidates) {
  const Places candidates{Coordinates::metres, {9, 3, -3, 0}, {9, 4, 4, 5}};
  const std::vector<Nearest> nearest = find_nearest({Coordinates::metres, {0}, {0}}, candidates, 2);
  ASSERT_EQ(nearest.size(), 2U);
  EXPECT_EQ(nearest[0].index, 1U);
  EXPECT_EQ(nearest[1].index, 2U);
  EXPECT_EQ(nearest[1].metres, 5);
}

}  // namespace
}  // namespace cityties::test
