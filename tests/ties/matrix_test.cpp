#include "cityties/matrix.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>

#include "support/cities.hpp"
#include "support/expect.hpp"

namespace cityties::test {
namespace {

CITYTIES_ON_EACH_DEVICE(ComputeMatrix);

struct Blocks {
  std::vector<double> entries;
  int count = 0;
};

Blocks compute(const Context& context, const City& city, const MatrixOptions& options) {
  Blocks blocks;
  const Device device =
      compute_matrix(context, times_of(context, city), city.population, options,
                     [&](std::size_t first_row, std::span<const double> values) {
                       EXPECT_EQ(first_row * city.population.size(), blocks.entries.size());
                       blocks.entries.insert(blocks.entries.end(), values.begin(), values.end());
                       ++blocks.count;
                     });
  EXPECT_EQ(device, context.device);
  return blocks;
}

TEST_P(ComputeMatrix, GivesTheHandWorkedValues) {
  const City city = hand_worked_city();
  const double blank = std::nan("");
  const std::array<double, 9> ranks{0, 1, 1, 0, 0, 2, blank, 2, 0};
  const std::array<double, 9> probabilities{0.5, 0.2375, 0.2375, 5.0 / 12, 0, 0, 0, 0.25, 5.0 / 12};
  EXPECT_TRUE(are_close(compute(context, city, {.kind = MatrixKind::ranks}).entries, ranks, 0));
  EXPECT_TRUE(are_close(compute(context, city, {.budget = 15min}).entries, probabilities, 1e-12));
  EXPECT_EQ(compute(context, city, {.kind = MatrixKind::times, .budget = 15min}).entries,
            (std::vector<double>{0, 10, 10, 10, 0, never, never, 5, 0}));
}

TEST_P(ComputeMatrix, MatchesTheReferenceBlockByBlock) {
  context.memory_bytes = 70'000;
  for (const int steps : {1, 0}) {
    const City city = random_city(
        {.zones = 67, .steps_per_minute = steps, .people = People::fractional, .seed = 1});
    const reference::Ties expected = reference::count_ties(city.minutes, city.population, 80);
    const Blocks ranks = compute(context, city, {.kind = MatrixKind::ranks, .budget = 80min});
    EXPECT_GT(ranks.count, 3);
    EXPECT_TRUE(are_close(ranks.entries, flatten(expected.ranks), 1e-10));
    EXPECT_TRUE(are_close(compute(context, city, {.budget = 80min}).entries,
                          flatten(expected.probabilities), 1e-10));
    EXPECT_EQ(compute(context, city, {.kind = MatrixKind::times}).entries, flatten(city.minutes));
  }
}

TEST_P(ComputeMatrix, SortsLongRowsFullOfEqualTimes) {
  City city = random_city({.zones = 530, .seed = 2});
  const MatrixOptions counting{.budget = 100min, .ranking = Ranking::counting};
  const MatrixOptions sorting{.budget = 100min, .ranking = Ranking::sorting};
  EXPECT_TRUE(are_close(compute(context, city, sorting).entries,
                        compute({.device = Device::cpu}, city, counting).entries, 0));
}

}  // namespace
}  // namespace cityties::test
