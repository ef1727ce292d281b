#include "fuzz/parsers.hpp"

#include <gtest/gtest.h>

#include <random>

namespace cityties::test {
namespace {

TEST(Parsers, AcceptTheirSeedsAndSurviveSmallChangesToThem) {
  constexpr std::string_view likely = "0123456789-+.,;:e\"\n\t ()[]{}@*\xff";
  std::mt19937_64 random(1);
  for (const Parser& parser : parsers()) {
    for (const std::string& seed : parser.seeds) {
      SCOPED_TRACE(seed);
      EXPECT_TRUE(parser.accepts(seed));
      for (int trial = 0; trial < 300; ++trial) {
        std::string changed = seed;
        changed.replace(random() % seed.size(), random() % 4, random() % 3,
                        likely[random() % likely.size()]);
        ASSERT_NO_THROW(static_cast<void>(parser.accepts(changed))) << changed;
      }
    }
  }
}

}  // namespace
}  // namespace cityties::test
