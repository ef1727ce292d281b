#include "cityties/simulate.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cityties/speed_model.hpp"
#include "cityties/surrogate.hpp"
#include "common/walk.hpp"
#include "support/cities.hpp"
#include "support/expect.hpp"

namespace cityties::test {
namespace {

CITYTIES_ON_EACH_DEVICE(Simulate);

/// The principles as they are stated, on the engine's random numbers: sort all the others by time
/// and turn, and tie to each new best.
std::vector<Tie> literal_network(const City& city, double budget, std::uint64_t seed,
                                 std::uint32_t attribute, std::uint32_t replicate) {
  std::vector<std::size_t> zones;
  for (std::size_t zone = 0; zone < city.population.size(); ++zone) {
    zones.insert(zones.end(), static_cast<std::size_t>(city.population[zone]), zone);
  }
  const auto is_better = [&](std::uint32_t one, std::uint32_t other) {
    return attribute_key(seed, attribute, replicate, one) <
           attribute_key(seed, attribute, replicate, other);
  };
  std::vector<Tie> ties;
  for (std::uint32_t seeker = 0; seeker < zones.size(); ++seeker) {
    std::vector<std::tuple<double, std::uint64_t, std::uint32_t>> others;
    for (std::uint32_t person = 0; person < zones.size(); ++person) {
      others.emplace_back(city.minutes[zones[seeker]][zones[person]],
                          turn_of(seed, attribute, replicate, seeker, person), person);
    }
    std::ranges::sort(others);
    std::uint32_t best = seeker;
    for (const auto& [minutes, turn, person] : others) {
      if (minutes <= budget && is_better(person, best)) {
        ties.push_back({seeker, person});
        best = person;
      }
    }
  }
  std::ranges::sort(ties);
  return ties;
}

void expect_literal(const Context& context, const City& city, const SimulationOptions& options) {
  const Simulation simulation =
      simulate(context, times_of(context, city), city.population, options);
  EXPECT_EQ(simulation.device, context.device);
  const auto people =
      static_cast<std::size_t>(std::reduce(city.population.begin(), city.population.end()));
  for (std::uint32_t index = 0; index < options.budgets.size(); ++index) {
    const SimulatedAttribute& attribute = simulation.attributes[index];
    std::vector<std::uint64_t> out_degrees(attribute.out_degrees.size());
    std::vector<std::uint64_t> in_degrees(attribute.in_degrees.size());
    for (std::uint32_t replicate = 0; replicate < options.replicates; ++replicate) {
      const auto ties =
          literal_network(city, to_minutes(attribute.budget), options.seed, index, replicate);
      EXPECT_EQ(attribute.ties.totals[replicate], ties.size());
      EXPECT_TRUE(replicate > 0 || attribute.network == ties);
      for (std::uint32_t person = 0; person < people; ++person) {
        ++out_degrees.at(std::ranges::count(ties, person, &Tie::from));
        ++in_degrees.at(std::ranges::count(ties, person, &Tie::to));
      }
    }
    EXPECT_EQ(attribute.out_degrees, out_degrees);
    EXPECT_EQ(attribute.in_degrees, in_degrees);
  }
}

TEST_P(Simulate, FindsTheVeryTiesOfALiteralWalk) {
  const SimulationOptions options{
      .budgets = {50min, 3min}, .replicates = 3, .seed = 7, .keep_network = true};
  expect_literal(context, random_city({.zones = 1, .people = People::one_each}), options);
  expect_literal(context, hand_worked_city(), options);
  for (const int steps : {1, 0}) {
    City city = random_city({.zones = 70, .steps_per_minute = steps, .seed = 1});
    std::ranges::transform(city.population, city.population.begin(),
                           [](double people) { return std::fmod(people, 5); });
    expect_literal(context, city, options);
  }
}

TEST_P(Simulate, TakesAGroupTooLargeToBeNear) {
  City city = hand_worked_city();
  city.population = {3, 1, 700};
  context.threads = 3;
  expect_literal(context, city, {.budgets = {15min}, .replicates = 2, .keep_network = true});
}

TEST_P(Simulate, DrawsTheSameCityAndCountsAnywhere) {
  const std::vector<Settlement> layout = parse_layout("uniform:20km+2*centres:3:2km@5,-1");
  const Places places = draw_city(context, layout, 100, 3);
  const Context one_thread{.device = Device::cpu, .threads = 1, .memory_bytes = 400'000};
  EXPECT_EQ(places.x, draw_city(one_thread, layout, 100, 3).x);
  const TravelTimes times = speed_model(places, parse_speeds("v2"));
  const std::vector<double> population(100, 1);
  const SimulationOptions options{.budgets = {30min}, .replicates = 150};
  context.verify = true;
  EXPECT_EQ(simulate(context, times, population, options).ties.totals,
            simulate(one_thread, times, population, options).ties.totals);
}

TEST(SimulateOnCpu, AgreesWithTheExactCountWithinItsError) {
  const City city = hand_worked_city();
  const Simulation simulation = simulate({}, times_of({}, city), city.population,
                                         {.budgets = {15min}, .replicates = 100'000});
  EXPECT_NEAR(simulation.ties.expected, 419.0 / 60, 1e-12);
  EXPECT_LT(simulation.ties.standard_error(), 0.01);
  EXPECT_NEAR(simulation.ties.mean(), 419.0 / 60, 3 * simulation.ties.standard_error());
}

/// Past 65,535 people the CPU takes another way. Towns of 11 are linked in a ring, one way round.
TEST(SimulateOnCpu, AgreesWithTheExactCountInALargeCity) {
  constexpr std::uint32_t towns = 6000;
  PairTable pairs({}, towns, 1min);
  for (std::uint32_t town = 0; town < towns; ++town) {
    for (std::uint32_t step = 1; step < 60; ++step) {
      pairs.add(std::array{town}, std::array{(town + step) % towns},
                std::array{std::floor(step / 2.0)});
    }
  }
  const Simulation simulation =
      simulate({}, std::move(pairs).finish().times, std::vector<double>(towns, 11),
               {.budgets = {1h}, .replicates = 20});
  EXPECT_LT(simulation.ties.standard_error(), 0.005 * simulation.ties.expected);
  EXPECT_NEAR(simulation.ties.mean(), simulation.ties.expected,
              3.5 * simulation.ties.standard_error());
}

TEST(SimulateOnCpu, RepeatsThePapersExperiment) {
  const Validation validation = validate_model({}, 30, 1);
  ASSERT_EQ(validation.cities.size(), 120U);
  double squared_scores = 0;
  double paper_gap = 0;
  double unbiased_gap = 0;
  for (const ValidatedCity& city : validation.cities) {
    squared_scores +=
        std::pow((city.ties.mean() - city.ties.expected) / city.ties.standard_error(), 2);
    paper_gap += (city.paper_estimate / city.ties.expected - 1) / 120;
    unbiased_gap += (city.unbiased_estimate / city.ties.expected - 1) / 120;
  }
  EXPECT_NEAR(squared_scores / 120, 1.07, 0.4);  // the variance of Student's t on 29 degrees
  EXPECT_LT(std::abs(unbiased_gap), std::abs(paper_gap));
}

TEST(SurrogateCity, HasTheSpreadAndWeightsAskedFor) {
  const Places places =
      draw_city({}, parse_layout("uniform:6km@-100,0+3*gaussian:2km"), 200'000, 1);
  std::array<double, 2> counts{};
  std::array<double, 2> squares{};
  for (std::size_t person = 0; person < places.size(); ++person) {
    const std::size_t part = places.x[person] < -50'000 ? 0 : 1;
    ++counts[part];
    squares[part] += std::pow(places.y[person] / 1000, 2);
  }
  EXPECT_NEAR(counts[0], 50'000, 700);
  EXPECT_NEAR(squares[0] / counts[0], 3, 0.04);
  EXPECT_NEAR(squares[1] / counts[1], 4, 0.05);
}

TEST(SurrogateCity, RefusesWhatItCannotDrawOrSimulate) {
  for (const char* text :
       {"gaussian", "gaussian:6", "ring:6km", "centres:2.5:1km", "uniform:1km@3", "uniform:1km+"}) {
    EXPECT_TRUE(is_refused([&] { return parse_layout(text); }, "is not a layout")) << text;
  }
  EXPECT_TRUE(is_refused([] { return draw_city({}, parse_layout("-1*uniform:1km"), 5, 1); },
                         "weights above 0"));
  const TravelTimes times = times_of({}, hand_worked_city());
  EXPECT_TRUE(is_refused(
      [&] { return simulate({}, times, std::array{1.0, 0.5, 2.0}, {.budgets = {1h}}); }, "whole"));
  EXPECT_TRUE(
      is_refused([&] { return simulate({}, times, std::array{1.0, 1.0, 2e7}, {.budgets = {1h}}); },
                 "takes 1 to"));
}

}  // namespace
}  // namespace cityties::test
