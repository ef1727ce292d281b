// What only an emulated card can show: one that is small, or faulty.

#include "simt/card.hpp"

#include <gtest/gtest.h>

#include "cityties/matrix.hpp"
#include "cityties/ties.hpp"
#include "support/cities.hpp"
#include "support/expect.hpp"

namespace cityties::test {
namespace {

class EmulatedCard : public testing::Test {
 protected:
  void TearDown() override { simt::card() = {}; }

  const Context gpu{.device = Device::gpu, .threads = 1};
};

TEST_F(EmulatedCard, StreamsAMatrixLargerThanItsMemory) {
  const City city = random_city({.zones = 150, .steps_per_minute = 0, .seed = 1});
  simt::card().memory_bytes = 100'000;
  const TravelTimes times = times_of(gpu, city);
  EXPECT_TRUE(is_refused([&] { return times.keep_on_gpu(gpu); }, "more than the GPU has free"));
  const TieOptions options{.budgets = {40min}};
  expect_matches_reference(count_ties(gpu, times, city.population, options), city, options);
}

TEST_F(EmulatedCard, SortsWhenARowsBinsDoNotFitInSharedMemory) {
  const City city = random_city({.zones = 20, .steps_per_minute = 60, .seed = 2});
  const TieOptions options{.budgets = {110min}, .ranking = Ranking::counting};
  const Ties roomy = count_ties(gpu, times_of(gpu, city), city.population, options);
  simt::card().shared_bytes_per_block = 48 << 10;
  const Ties cramped = count_ties(gpu, times_of(gpu, city), city.population, options);
  EXPECT_EQ(roomy.ranking, Ranking::counting);
  EXPECT_EQ(cramped.ranking, Ranking::sorting);
  expect_identical(roomy, cramped);
}

TEST_F(EmulatedCard, VerifyCatchesWrongResults) {
  const City city = random_city({.zones = 20, .seed = 3});
  const TravelTimes times = times_of(gpu, city);
  Context verified = gpu;
  verified.verify = true;
  const auto ignore = [](std::size_t, std::span<const double>) {};
  EXPECT_EQ(count_ties(verified, times, city.population, {.budgets = {30min}}).device, Device::gpu);
  simt::card().corrupts_results = true;
  EXPECT_THROW(count_ties(verified, times, city.population, {.budgets = {30min}}), DeviceError);
  EXPECT_THROW(compute_matrix(verified, times, city.population, {}, ignore), DeviceError);
}

TEST_F(EmulatedCard, AutomaticChoiceTriesTheCardFirst) {
  const City large = random_city({.zones = 1400, .steps_per_minute = 0, .seed = 4});
  const City small = random_city({.zones = 20, .seed = 4});
  const Context automatic{.threads = 1};
  const TravelTimes kept = times_of(gpu, large).keep_on_gpu(gpu);
  simt::card().corrupts_results = true;
  EXPECT_THROW(count_ties(automatic, kept, large.population, {.budgets = {30min}}), DeviceError);
  EXPECT_EQ(
      count_ties(automatic, times_of(gpu, small), small.population, {.budgets = {30min}}).device,
      Device::cpu);
}

}  // namespace
}  // namespace cityties::test
