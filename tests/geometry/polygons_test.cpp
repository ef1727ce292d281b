#include "geometry/polygons.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace cityties::test {
namespace {

TEST(Polygons, MeasureAnLShapeWoundEitherWayAndClosedOrNot) {
  std::vector<PlanePoint> ring{{0, 0}, {4, 0}, {4, 1}, {1, 1}, {1, 3}, {0, 3}};
  const auto expect_measures = [&](double area) {
    EXPECT_EQ(signed_area(ring), area);
    EXPECT_DOUBLE_EQ(centroid_of(ring).x, 1.5);
    EXPECT_DOUBLE_EQ(centroid_of(ring).y, 1);
  };
  expect_measures(6);
  ring.push_back(ring.front());
  expect_measures(6);
  std::ranges::reverse(ring);
  expect_measures(-6);
}

TEST(Polygons, HaveNoAreaWithFewerThanThreeCorners) {
  const std::vector<PlanePoint> point{{2, 3}};
  EXPECT_EQ(signed_area({}), 0);
  EXPECT_EQ(signed_area(point), 0);
  EXPECT_EQ(centroid_of(point).y, 3);
}

TEST(Polygons, StayInOnePieceAcrossThe180thMeridian) {
  const std::vector<std::array<double, 2>> ring{{179, 0}, {-179, 0}, {-179, 1}, {179, 1}};
  EXPECT_EQ(signed_area(offsets_from(ring[0], ring, Coordinates::degrees)), 2);
  EXPECT_EQ(signed_area(offsets_from(ring[0], ring, Coordinates::metres)), -358);
}

}  // namespace
}  // namespace cityties::test
