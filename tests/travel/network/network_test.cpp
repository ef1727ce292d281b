#include "cityties/network.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "reference/travel.hpp"
#include "support/cities.hpp"
#include "support/expect.hpp"

namespace cityties::test {
namespace {

CITYTIES_ON_EACH_DEVICE(NetworkTimes);

std::vector<Attachment> random_zones(std::size_t count, const Network& network,
                                     std::uint64_t seed) {
  std::mt19937 random(seed);
  std::vector<Attachment> zones(count);
  for (Attachment& zone : zones) {
    zone = {static_cast<std::uint32_t>(random() % network.nodes),
            static_cast<double>(random() % 3) * 7.3};
  }
  return zones;
}

TEST_P(NetworkTimes, GivesTheHandWorkedValues) {
  // 0.1 + 0.2 + 59.7 is one minute exactly. Nothing leads to node 4.
  const Network network{
      .nodes = 5,
      .links = {
          {0, 1, 0.1}, {1, 2, 9}, {1, 2, 0.2}, {2, 3, 59.7}, {3, 0, 0}, {3, 3, 1}, {4, 0, 30}}};
  const std::vector<Attachment> zones{{0, 0}, {3, 0}, {3, 29.5}, {4, 0}};
  EXPECT_EQ(minutes_of(context, network_times(context, network, zones)),
            (reference::Matrix{
                {0, 1, 1.5, never}, {0, 0, 0.5, never}, {0.5, 0.5, 0, never}, {0.5, 1.5, 2, 0}}));
}

TEST_P(NetworkTimes, MatchesPlainDijkstra) {
  for (const std::size_t zone_count : {1, 3, 33, 150}) {
    const Network network = random_streets(zone_count < 10 ? 5 : 14, zone_count);
    const std::vector<Attachment> zones = random_zones(zone_count, network, zone_count);
    EXPECT_EQ(minutes_of(context, network_times(context, network, zones)),
              reference::to_minutes(reference::network_seconds(network, zones)));
  }
}

TEST_P(NetworkTimes, CountsTiesInSeveralCities) {
  const Network network = random_streets(10, 5);
  const std::vector<Attachment> zones = random_zones(70, network, 5);
  const City city{.population = random_city({.zones = 70}).population,
                  .minutes = reference::to_minutes(reference::network_seconds(network, zones))};
  TieOptions options{.budgets = {3min, 5min}, .curve = {1000h}};
  for (std::uint32_t zone = 0; zone < 70; ++zone) {
    options.cities.push_back(zone % 7 == 0 ? 1 : 0);
  }
  expect_matches_reference(
      count_ties(context, network_times(context, network, zones), city.population, options),
      cut_into_cities(city, options.cities), options);
}

TEST_P(NetworkTimes, TakesTripsOfManyDays) {
  const Network network{.nodes = 4, .links = {{0, 1, 900'000}, {1, 2, 900'000}, {2, 3, 60.5}}};
  const std::vector<Attachment> zones{{0, 0}, {3, 0}};
  EXPECT_EQ(minutes_of(context, network_times(context, network, zones))[0][1], 1'800'061 / 60.0);
}

TEST(AttachByWalking, FindsTheNearestNodeOfTheLargestComponent) {
  // Nodes 0 to 199 are a ring. Node 200 can be reached but not left, and 201 is cut off.
  Network network{.nodes = 202, .places = random_places(202, Coordinates::degrees, 0.1, 6)};
  for (std::uint32_t node = 0; node < 200; ++node) {
    network.links.push_back({node, (node + 1) % 200, 1});
  }
  network.links.push_back({0, 200, 1});
  Places homes = random_places(300, Coordinates::degrees, 0.15, 7);
  std::copy_n(&network.places.x[200], 2, homes.x.begin());
  std::copy_n(&network.places.y[200], 2, homes.y.begin());

  const std::vector<Attachment> attached = attach_by_walking(network, homes);
  for (std::size_t home = 0; home < homes.size(); ++home) {
    std::vector<double> metres;
    for (std::size_t node = 0; node < 200; ++node) {
      metres.push_back(reference::metres_apart(homes, home, network.places, node));
    }
    EXPECT_EQ(attached[home].node, std::ranges::min_element(metres) - metres.begin());
    EXPECT_NEAR(attached[home].walk_seconds, 0.9 * std::ranges::min(metres), 1e-5);
  }
}

TEST(NetworkTimesOnCpu, RefusesLinksThatCannotBe) {
  const std::vector<Attachment> zones{{0, 0}};
  for (const Link link : {Link{0, 2, 1}, Link{0, 1, -1}, Link{0, 1, never}}) {
    EXPECT_TRUE(is_refused([&] { return network_times({}, {.nodes = 2, .links = {link}}, zones); },
                           "A link"));
  }
}

}  // namespace
}  // namespace cityties::test
