#include "cityties/stored_times.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <random>

#include "cityties/ties.hpp"
#include "support/cities.hpp"
#include "support/expect.hpp"
#include "travel/source.hpp"

namespace cityties::test {
namespace {

CITYTIES_ON_EACH_DEVICE(StoredMatrix);

template <class T>
MatrixView typed_view(const City& city, double per_minute = 1, Duration unit = 1min) {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values;
  for (const double minutes : flatten(city.minutes)) {
    const T none = Limits::has_quiet_NaN ? Limits::quiet_NaN() : Limits::max();
    values.push_back(minutes == never ? none : static_cast<T>(minutes * per_minute));
  }
  return view_of(std::move(values), city.minutes.size(), unit);
}

TEST_P(StoredMatrix, GivesTheSameTiesForEveryType) {
  const City city = random_city({.zones = 37, .seed = 1});
  const TieOptions options{.budgets = {40min}, .ranking = Ranking::counting};
  const Ties expected = count_ties(context, times_of(context, city), city.population, options);
  expect_matches_reference(expected, city, options);
  for (const MatrixView& view :
       {typed_view<std::uint8_t>(city), typed_view<std::int8_t>(city),
        typed_view<std::uint16_t>(city), typed_view<std::int16_t>(city, 60, 1s),
        typed_view<std::uint32_t>(city), typed_view<std::int32_t>(city, 60'000, 1ms),
        typed_view<std::uint64_t>(city), typed_view<std::int64_t>(city, 6e7, 1us),
        typed_view<float>(city)}) {
    SCOPED_TRACE(view.values.index());
    const StoredTimes stored = stored_matrix(context, view);
    EXPECT_EQ(stored.largest, 120min);
    expect_identical(count_ties(context, stored.times, city.population, options), expected);
  }
}

TEST_P(StoredMatrix, SortsSinglePrecisionTimes) {
  City city = random_city({.zones = 37, .steps_per_minute = 0, .seed = 2});
  const TravelTimes times = stored_matrix(context, typed_view<float>(city)).times;
  EXPECT_EQ(times.source().scale().type, TimeType::float32);
  const TieOptions options{.budgets = {40min, 3h}};
  expect_matches_reference(count_ties(context, times, city.population, options), city, options);
}

TEST_P(StoredMatrix, ReadsColumnsAsOriginsOnlyWhenToldTo) {
  const City city = random_city({.zones = 37, .seed = 3});
  City transposed = city;
  for (std::size_t a = 0; a < 37; ++a) {
    for (std::size_t b = 0; b < 37; ++b) {
      transposed.minutes[a][b] = city.minutes[b][a];
    }
  }
  MatrixView view = typed_view<std::uint16_t>(transposed);
  view.column_major = true;
  EXPECT_EQ(minutes_of(context, stored_matrix(context, view).times), city.minutes);
}

TEST_P(StoredMatrix, CanStayOnTheGpu) {
  const City city = random_city({.zones = 37, .seed = 4});
  const TravelTimes times = times_of(context, city);
  if (!why_no_gpu().empty()) {
    EXPECT_TRUE(is_refused([&] { return times.keep_on_gpu(context); }, "`device=cpu`"));
    return;
  }
  const TieOptions options{.budgets = {40min}};
  expect_matches_reference(
      count_ties(context, times.keep_on_gpu(context), city.population, options), city, options);
}

TEST(StoredMatrixOnCpu, TakesMarkersAndAMissingDiagonal) {
  MatrixView view = view_of(std::vector<int>{-1, 999'999, 4, 5, 2, -1, 7, 8, -1}, 3);
  EXPECT_TRUE(is_refused([&] { return stored_matrix({}, view); }, "`unreachable=-1`"));
  view.unreachable = {-1, 999'999};
  const StoredTimes stored = stored_matrix({}, view);
  EXPECT_EQ(minutes_of({}, stored.times),
            (reference::Matrix{{0, never, 4}, {5, 2, never}, {7, 8, 0}}));
  EXPECT_EQ(stored.pairs_present, 5U);
  EXPECT_EQ(stored.pairs_missing, 2U);
  EXPECT_EQ(stored.largest, 8min);
}

TEST(StoredMatrixOnCpu, ReadsHalfPrecision) {
  const std::vector<Half> halves{{0}, {0x4500}, {0x7c00}, {0x3e00}};
  EXPECT_EQ(minutes_of({}, stored_matrix({}, view_of(halves, 2)).times),
            (reference::Matrix{{0, 5}, {never, 1.5}}));
}

TEST(StoredMatrixOnCpu, FindsTheCoarsestGrid) {
  const auto steps_of = [](double first, double second) {
    const TravelTimes times = stored_matrix({}, view_of<double>({0, first, second, 0}, 2)).times;
    EXPECT_EQ(minutes_of({}, times), (reference::Matrix{{0, first}, {second, 0}}));
    const TimeScale& scale = times.source().scale();
    return is_ticks(scale.type) ? scale.steps_per_unit : 0;
  };
  EXPECT_EQ(steps_of(3, 4), 1U);
  EXPECT_EQ(steps_of(3, 5.8), 10U);
  EXPECT_EQ(steps_of(5.8, 100 / 60.0), 60U);
  EXPECT_EQ(steps_of(5.81, 100 / 60.0), 300U);
  EXPECT_EQ(steps_of(3, std::nextafter(4.0, 5.0)), 0U);
  EXPECT_EQ(steps_of(0.01, 2e7), 0U);
}

TEST(StoredMatrixOnCpu, RefusesWhatCannotBeTimes) {
  const auto storing = [](const MatrixView& view) {
    return [=] { return stored_matrix({}, view); };
  };
  EXPECT_TRUE(is_refused(storing(view_of<float>({0, 0, 0, 0}, 2)), "Every time is 0"));
  EXPECT_TRUE(is_refused(storing(view_of<float>({0, 1, -2.5, 0}, 2)), "from 1 to 0"));
  EXPECT_TRUE(is_refused(storing(view_of<double>({0, -never, 1, 0}, 2)), "negative"));
  EXPECT_TRUE(is_refused(storing(view_of<float>({0, 1, 1}, 2)), "2 zones need 4"));
  EXPECT_TRUE(is_refused(storing(view_of<float>({}, 0)), "There are 0 zones"));
  EXPECT_TRUE(is_refused(storing(view_of<float>({0, 1, 1, 0}, 2, 0s)), "no unit"));
}

struct Pair {
  std::uint32_t origin;
  std::uint32_t destination;
  double time;
};

StoredTimes table_of(std::size_t zones, std::span<const Pair> pairs, std::size_t batch = 1000) {
  PairTable table({}, zones, 1min);
  for (std::size_t first = 0; first < pairs.size(); first += batch) {
    std::vector<std::uint32_t> origins;
    std::vector<std::uint32_t> destinations;
    std::vector<double> times;
    for (const Pair& pair : pairs.subspan(first, std::min(batch, pairs.size() - first))) {
      origins.push_back(pair.origin);
      destinations.push_back(pair.destination);
      times.push_back(pair.time);
    }
    table.add(origins, destinations, times);
  }
  return std::move(table).finish();
}

/// Rows run from nearly empty to full, and from whole minutes to any, so every form is met.
TEST(PairTable, GivesBackPairsThatCameInAnyOrder) {
  City city = random_city({.zones = 120, .seed = 5});
  std::mt19937 random(5);
  std::vector<Pair> pairs;
  for (std::uint32_t a = 0; a < 120; ++a) {
    for (std::uint32_t b = 0; b < 120; ++b) {
      double& minutes = city.minutes[a][b];
      minutes += a % 3 == 0 && b % 10 == 0 ? 0.25 : 0;
      if (random() % 120 <= a) {
        pairs.insert(pairs.end(), 1 + b % 2, {a, b, minutes});
      } else {
        minutes = a == b ? 0 : never;
      }
    }
  }
  EXPECT_EQ(minutes_of({}, table_of(120, pairs).times), city.minutes);
  std::ranges::shuffle(pairs, random);
  for (const std::size_t batch : {7, 1000}) {
    EXPECT_EQ(minutes_of({}, table_of(120, pairs, batch).times), city.minutes);
  }
}

TEST(PairTable, RefusesAPairWithTwoTimes) {
  for (const std::size_t zones : {3, 1000}) {  // as a whole row and as a list
    const std::array<Pair, 3> differing{{{1, 2, 7}, {1, 0, 3}, {1, 2, 8}}};
    const std::array<Pair, 2> half_missing{{{1, 2, std::nan("")}, {1, 2, 8.5}}};
    EXPECT_TRUE(is_refused([&] { return table_of(zones, differing); }, "different times, 7 and 8"));
    EXPECT_TRUE(is_refused([&] { return table_of(zones, half_missing); }, "8.5 and none"));
  }
}

TEST(PairTable, HoldsASparseTableInLittleMemory) {
  constexpr std::uint32_t zones = 20'000;
  std::vector<Pair> ring;
  for (std::uint32_t zone = 0; zone < zones; ++zone) {
    ring.push_back({zone, (zone + 1) % zones, 5});
  }
  const StoredTimes stored = table_of(zones, ring);
  EXPECT_LT(stored.times.source().costs().bytes_held, 20 * zones);
  const Ties ties = count_ties({.device = Device::cpu}, stored.times, std::vector<double>(zones, 1),
                               {.budgets = {5min}});
  EXPECT_NEAR(ties.budgets[0].total, zones / 2.0, 1e-8);
}

}  // namespace
}  // namespace cityties::test
