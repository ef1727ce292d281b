#include "cityties/residents.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <numbers>

#include "reference/travel.hpp"
#include "statistics/philox.hpp"
#include "support/expect.hpp"

namespace cityties::test {
namespace {

/// The known answers published with the generator.
TEST(Philox, GivesThePublishedWords) {
  const auto words = [](std::uint64_t seed, RandomWords counter) {
    const RandomWords drawn = philox(seed, counter);
    return std::array{drawn.a, drawn.b, drawn.c, drawn.d};
  };
  using Words = std::array<std::uint32_t, 4>;
  EXPECT_EQ(words(0, {0, 0, 0, 0}), (Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  EXPECT_EQ(words(0x299f31d0'a4093822, {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}),
            (Words{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
}

TEST(Residents, SpreadOverTheZonesRadius) {
  for (const Coordinates coordinates : {Coordinates::degrees, Coordinates::metres}) {
    const Places centre{coordinates, {10}, {60}};
    const Residents residents =
        draw_residents({}, centre, std::array{40'000.0}, std::array{std::numbers::pi}, 1);
    double squares = 0;
    for (std::size_t person = 0; person < 40'000; ++person) {
      squares += std::pow(reference::metres_apart(centre, 0, residents.places, person), 2);
    }
    EXPECT_NEAR(std::sqrt(squares / 40'000 / 2), 1200, 12);
  }
}

TEST(Residents, LoseNobodyAndDependOnTheSeedAlone) {
  const Places places{Coordinates::metres, {0, 1, 2}, {0, 0, 0}};
  const std::array population{2.25, 0.0, 1.0};
  const std::array areas{1.0, 1.0, 1.0};
  const Residents residents = draw_residents({.threads = 1}, places, population, areas, 5);
  EXPECT_EQ(residents.zones, (std::vector<std::uint32_t>{0, 0, 0, 2}));
  EXPECT_EQ(residents.population, (std::vector{1.0, 1.0, 0.25, 1.0}));
  EXPECT_EQ(residents.places.x,
            draw_residents({.threads = 3}, places, population, areas, 5).places.x);
  EXPECT_NE(residents.places.x, draw_residents({}, places, population, areas, 6).places.x);

  const BudgetTies each{
      .reachable = {1, 2, 6, 5}, .outgoing = {1, 2, 3, 4}, .incoming = {4, 3, 2, 1}};
  const BudgetTies zones = sum_to_zones({.budgets = {each}}, residents).budgets[0];
  EXPECT_TRUE(are_close(zones.reachable, std::array{2.0, std::nan(""), 5.0}, 0));
  EXPECT_EQ(zones.outgoing, (std::vector{6.0, 0.0, 4.0}));
  EXPECT_EQ(zones.incoming, (std::vector{9.0, 0.0, 1.0}));
}

TEST(Residents, AreRefusedBeforeTheyAreDrawnIfTooMany) {
  const Places place{Coordinates::metres, {0}, {0}};
  const auto drawing = [&](double people) {
    return [=] {
      return draw_residents({.memory_bytes = 1'000'000}, place, std::array{people}, std::array{1.0},
                            1);
    };
  };
  EXPECT_TRUE(is_refused(drawing(1e8), "needs about 18.0 GB"));
  EXPECT_TRUE(is_refused(drawing(1e30), "the limit"));
}

}  // namespace
}  // namespace cityties::test
