#include "cityties/duration.hpp"

#include <gtest/gtest.h>

#include "core/resources.hpp"
#include "support/expect.hpp"

namespace cityties::test {
namespace {

TEST(Duration, IsTheSameInAnyUnit) {
  EXPECT_EQ(parse_duration("2.43h"), 8748s);
  EXPECT_EQ(parse_duration("145.8min"), 8748s);
  EXPECT_EQ(parse_duration(" 8748 Seconds "), 8748s);
}

TEST(Duration, NeedsANumberAndAUnit) {
  for (const char* text : {"30", "min", "-5min", "nanh", "infs", "", "30m", "1h30min"}) {
    EXPECT_TRUE(is_refused([&] { return parse_duration(text); }, "is not a duration")) << text;
  }
  EXPECT_TRUE(is_refused([] { return parse_duration("1e300h"); }, "past the limit"));
}

TEST(Duration, RangesIncludeBothEnds) {
  const std::vector<Duration> range = parse_duration_range("5min:6h:1min");
  EXPECT_EQ(range.size(), 356U);
  EXPECT_EQ(range.front(), 5min);
  EXPECT_EQ(range.back(), 6h);
  EXPECT_TRUE(is_refused([] { return parse_duration_range("1h:2h"); }, "first:last:step"));
  EXPECT_TRUE(is_refused([] { return parse_duration_range("2h:1h:1min"); }, "does not rise"));
  EXPECT_TRUE(is_refused([] { return parse_duration_range("1h:2h:0s"); }, "does not rise"));
  EXPECT_TRUE(is_refused([] { return parse_duration_range("0s:999h:1s"); }, "past the limit"));
}

TEST(MemorySize, TakesDecimalAndBinaryUnits) {
  EXPECT_EQ(parse_bytes("1.5GB"), 1'500'000'000U);
  EXPECT_EQ(parse_bytes("200m"), 200'000'000U);
  EXPECT_EQ(parse_bytes("2 MiB"), 2U << 20);
  EXPECT_TRUE(is_refused([] { return parse_bytes("200"); }, "with its unit"));
}

}  // namespace
}  // namespace cityties::test
