#include "cityties/row_source.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "cityties/compare.hpp"
#include "cityties/lines.hpp"
#include "cityties/simulate.hpp"
#include "support/cities.hpp"
#include "support/expect.hpp"

namespace cityties::test {
namespace {

CITYTIES_ON_EACH_DEVICE(UserRows);

/// Copies its rows from a matrix of minutes. A short row leaves the other times unwritten.
class MatrixRows final : public RowSource {
 public:
  explicit MatrixRows(reference::Matrix minutes) : minutes_(std::move(minutes)) {}

  [[nodiscard]] std::size_t zones() const override { return minutes_.size(); }
  [[nodiscard]] Duration unit() const override { return 1min; }

  void write_row(std::size_t origin, std::span<double> times) const override {
    if (is_broken) {
      throw std::domain_error("The router is down.");
    }
    std::ranges::copy(minutes_[origin], times.begin());
  }

  bool is_broken = false;

 private:
  reference::Matrix minutes_;
};

TravelTimes rows_of(const Context& context, const reference::Matrix& minutes) {
  return times_from_rows(context, std::make_shared<MatrixRows>(minutes));
}

TEST_P(UserRows, CountTheTiesOfTheReference) {
  const TieOptions options{.budgets = {20min, 1h}};
  for (const std::size_t zones : {1, 33, 70}) {
    for (const int steps_per_minute : {0, 1, 10}) {
      const City city = random_city({.zones = zones, .steps_per_minute = steps_per_minute});
      expect_matches_reference(
          count_ties(context, rows_of(context, city.minutes), city.population, options), city,
          options);
    }
  }
}

TEST_P(UserRows, TakeAnUnwrittenTimeAsNoWayOrAsZeroWithinAZone) {
  const TravelTimes times = rows_of(context, {{1, 2, 3}, {4}, {never, 5}});
  EXPECT_EQ(minutes_of(context, times),
            (reference::Matrix{{1, 2, 3}, {4, 0, never}, {never, 5, 0}}));
  const std::array<std::uint32_t, 2> chosen{2, 0};
  EXPECT_EQ(minutes_of(context, times.select(chosen)), (reference::Matrix{{0, never}, {3, 1}}));
}

TEST_P(UserRows, CompareWithLinesAsTheSameMatrixDoes) {
  const City city = random_city({.zones = 33});
  const Places zones = random_places(33, Coordinates::metres, 500, 1);
  const RailLines lines{.stations = random_places(2, Coordinates::metres, 500, 2),
                        .links = {{0, 1, 60}, {1, 0, 60}}};
  const auto appraise = [&](const TravelTimes& base) {
    const std::array scenarios{Case{add_lines(context, base, zones, lines), city.population}};
    return compare(context, {base, city.population}, scenarios, {.ties = {.budgets = {30min}}})
        .scenarios[0];
  };
  const ScenarioTies from_rows = appraise(rows_of(context, city.minutes));
  const ScenarioTies from_matrix = appraise(times_of(context, city));
  EXPECT_GT(from_rows.budgets[0].percent, 0);
  expect_identical(from_rows.ties, from_matrix.ties);
  EXPECT_EQ(from_rows.budgets[0].pairs[0].zone_pairs, from_matrix.budgets[0].pairs[0].zone_pairs);
}

TEST_P(UserRows, SimulateAsTheSameMatrixDoes) {
  const City city = random_city({.zones = 33, .people = People::one_each});
  const SimulationOptions options{.budgets = {1h}, .replicates = 3};
  EXPECT_EQ(simulate(context, rows_of(context, city.minutes), city.population, options).ties.totals,
            simulate(context, times_of(context, city), city.population, options).ties.totals);
}

TEST_P(UserRows, PassTheirOwnExceptionsToTheCaller) {
  const City city = random_city({.zones = 33});
  const auto rows = std::make_shared<MatrixRows>(city.minutes);
  const TravelTimes times = times_from_rows(context, rows);
  rows->is_broken = true;
  EXPECT_THROW(count_ties(context, times, city.population, {.budgets = {1h}}), std::domain_error);
}

TEST(UserRowChecks, RefuseWhatCannotBeTravelTimes) {
  EXPECT_TRUE(is_refused([] { return rows_of({}, {{0, 1}, {-2, 0}}); },
                         "from 1 to 0 (counting from 0) has the negative time -2"));
  EXPECT_TRUE(is_refused([] { return rows_of({}, {}); }, "There are 0 zones"));
  EXPECT_TRUE(is_refused([] { return times_from_rows({}, nullptr); }, "is null"));
}

}  // namespace
}  // namespace cityties::test
