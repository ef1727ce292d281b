#include "statistics/averages.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "statistics/inference.hpp"

namespace cityties::test {
namespace {

TEST(Averages, GiveTheHandWorkedValues) {
  std::vector<double> values{1, 2, 4, 9};
  EXPECT_EQ(median_of({9, 2, 1, 4}), 3);
  EXPECT_EQ(quantile_of_sorted(values, 0.25), 1.75);
  EXPECT_EQ(quantile_of_sorted(values, 1), 9);
  EXPECT_EQ(centre(values), 4);
  EXPECT_EQ(values, (std::vector<double>{-3, -2, 0, 5}));
}

TEST(Averages, LeaveNanOutOfTheMiddleInterval) {
  const Interval interval = middle_interval({40, NAN, 0});
  EXPECT_DOUBLE_EQ(interval.low, 1);
  EXPECT_DOUBLE_EQ(interval.high, 39);
  EXPECT_TRUE(std::isnan(middle_interval({NAN}).low));
}

}  // namespace
}  // namespace cityties::test
