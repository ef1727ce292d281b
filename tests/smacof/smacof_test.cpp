#include "cityties/smacof.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "reference/smacof.hpp"
#include "support/expect.hpp"

namespace cityties::test {
namespace {

using reference::Matrix;

Matrix random_points(std::size_t count, std::size_t dimensions, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::normal_distribution<double> normal;
  Matrix points(count, std::vector<double>(dimensions));
  for (std::vector<double>& point : points) {
    std::ranges::generate(point, [&] { return normal(random); });
  }
  return points;
}

Matrix points_of(const Embedding& embedding) {
  Matrix points;
  for (auto at = embedding.coordinates.begin(); at != embedding.coordinates.end();
       at += embedding.dimensions) {
    points.emplace_back(at, at + embedding.dimensions);
  }
  return points;
}

enum class Kind : std::uint8_t { plain, weighted, gappy, listed };

/// Distances in 20 dimensions, which no embedding matches.
struct Problem {
  Problem(std::size_t count, Kind kind)
      : kind(kind),
        distances(reference::distances_among(random_points(count, 20, count))),
        weights(count, std::vector<double>(count, 1)) {
    std::mt19937_64 random(count);
    std::uniform_real_distribution<double> uniform;
    for (std::uint32_t i = 0; i < count; ++i) {
      for (std::uint32_t j = 0; j < i; ++j) {
        if (kind == Kind::weighted || kind == Kind::listed) {
          weights[i][j] = weights[j][i] = 0.1 + uniform(random);
        }
        if (kind >= Kind::gappy && j + 1 < i &&
            uniform(random) < (kind == Kind::gappy ? 0.3 : 0.8)) {
          distances[i][j] = distances[j][i] = NAN;
        }
        pairs.push_back({i, j, distances[i][j], weights[i][j]});
      }
    }
  }

  template <class Real = double>
  [[nodiscard]] Embedding solve(const Context& context, const SmacofOptions& options) const {
    if (kind == Kind::listed) {
      return smacof(context, DistanceList{pairs, distances.size()}, options);
    }
    const auto typed = [](const std::vector<double>& flat) {
      return std::vector<Real>(flat.begin(), flat.end());
    };
    const std::vector<Real> given = typed(flatten(distances));
    const std::vector<Real> trust = typed(flatten(weights));
    DistanceMatrix matrix{std::span(given), distances.size()};
    if (kind == Kind::weighted) {
      matrix.weights = std::span(trust);
    }
    return smacof(context, matrix, options);
  }

  Kind kind;
  Matrix distances;
  Matrix weights;
  std::vector<WeightedPair> pairs;
};

template <class Real>
void expect_textbook_steps(const Context& context, std::size_t count, std::size_t dimensions,
                           Kind kind) {
  SCOPED_TRACE(testing::Message() << count << " points, " << dimensions << " dimensions, kind "
                                  << static_cast<int>(kind));
  const double tolerance = sizeof(Real) == 4 ? 1e-4 : 1e-6;
  const Problem problem(count, kind);
  Matrix points = random_points(count, dimensions, 7);
  points.back() = count > 2 ? points.front() : points.back();
  const Embedding embedding = problem.solve<Real>(
      context, {.dimensions = dimensions, .steps = 2, .start = flatten(points)});
  ASSERT_EQ(embedding.stresses.size(), 3U);
  for (std::size_t step = 0; step <= 2; ++step) {
    points =
        step > 0 ? reference::guttman_step(points, problem.distances, problem.weights) : points;
    const double expected = reference::stress(points, problem.distances, problem.weights);
    EXPECT_NEAR(embedding.stresses[step], expected, tolerance * (expected + 1));
  }
  EXPECT_TRUE(are_close(flatten(reference::distances_among(points_of(embedding))),
                        flatten(reference::distances_among(points)), 300 * tolerance));
}

Embedding solve_matrix(const Context& context, std::vector<double> values,
                       const SmacofOptions& options = {}) {
  const auto count = static_cast<std::size_t>(std::sqrt(values.size()));
  return smacof(context, DistanceMatrix{std::span<const double>(values), count}, options);
}

TEST(SmacofReference, MatchesAStepWorkedByHand) {
  // Points at 0, 1 and 3 that should all be 2 apart: each moves to 2/3 of its sum of signs.
  const Matrix distances{{0, 2, 2}, {2, 0, 2}, {2, 2, 0}};
  const Matrix ones(3, std::vector<double>(3, 1));
  EXPECT_DOUBLE_EQ(reference::stress({{0}, {1}, {3}}, distances, ones), 2);
  const Matrix moved = reference::guttman_step({{0}, {1}, {3}}, distances, ones);
  EXPECT_NEAR(moved[0][0], -4.0 / 3, 1e-12);
  EXPECT_NEAR(moved[1][0], 0, 1e-12);
  EXPECT_NEAR(moved[2][0], 4.0 / 3, 1e-12);
}

CITYTIES_ON_EACH_DEVICE(Smacof);

TEST_P(Smacof, TakesTheTextbookStepsAtAwkwardSizes) {
  for (const std::size_t count : {2, 31, 33, 259}) {
    expect_textbook_steps<double>(context, count, 5, Kind::plain);
    expect_textbook_steps<float>(context, count, 2, Kind::plain);
  }
  for (const std::size_t dimensions : {1, 3, 4, 7, 16}) {
    expect_textbook_steps<double>(context, 35, dimensions, Kind::plain);
  }
}

TEST_P(Smacof, TakesTheTextbookStepsWithWeightsAndGaps) {
  for (const Kind kind : {Kind::weighted, Kind::gappy, Kind::listed}) {
    expect_textbook_steps<double>(context, 37, 3, kind);
  }
  expect_textbook_steps<float>(context, 37, 2, Kind::weighted);
}

TEST_P(Smacof, NeverRaisesTheStressAndGainsByExtrapolating) {
  const Problem problem(30, Kind::plain);
  const Embedding plain =
      problem.solve(context, {.dimensions = 3, .steps = 52, .extrapolate = false});
  const Embedding quick = problem.solve(context, {.dimensions = 3, .steps = 52});
  EXPECT_TRUE(std::ranges::is_sorted(plain.stresses, std::greater{}));
  EXPECT_TRUE(std::ranges::is_sorted(quick.stresses, std::greater{}));
  EXPECT_EQ(quick.stresses[49], plain.stresses[49]);
  EXPECT_LT(quick.stresses[50], plain.stresses[50]);
  EXPECT_NEAR(quick.stress(),
              reference::stress(points_of(quick), problem.distances, problem.weights), 1e-9);
}

TEST_P(Smacof, StartsFromClassicalScalingWhichIsExactForEuclideanDistances) {
  const Matrix distances = reference::distances_among(random_points(40, 3, 1));
  const Embedding embedding =
      solve_matrix(context, flatten(distances), {.dimensions = 5, .steps = 0});
  EXPECT_TRUE(are_close(flatten(reference::distances_among(points_of(embedding))),
                        flatten(distances), 1e-9));
}

TEST(SmacofOnCpu, TakesTheTextbookStepsAcrossTilesAndWhereAFactorWouldFillIn) {
  expect_textbook_steps<double>({.device = Device::cpu}, 420, 5, Kind::weighted);
  // Random pairs make a graph with no small separators.
  std::mt19937_64 random(1);
  std::vector<WeightedPair> pairs;
  for (std::uint32_t i = 0; i < 24'000; ++i) {
    pairs.push_back({i % 4000, static_cast<std::uint32_t>(random() % 4000), 1});
  }
  const Embedding embedding =
      smacof({.device = Device::cpu}, DistanceList{pairs, 4000}, {.dimensions = 2, .steps = 5});
  EXPECT_TRUE(std::ranges::is_sorted(embedding.stresses, std::greater{}));
  EXPECT_LT(embedding.stress(), 0.9 * embedding.stresses[0]);
}

TEST(SmacofOnCpu, GivesTheSameBitsOnAnyThreads) {
  for (const Kind kind : {Kind::plain, Kind::gappy, Kind::listed}) {
    const Problem problem(300, kind);
    const auto on = [&](int threads) {
      return problem.solve({.device = Device::cpu, .threads = threads}, {.steps = 3}).coordinates;
    };
    EXPECT_EQ(on(1), on(3));
  }
}

TEST(SmacofOnCpu, RecoversPointsFromSomeOfTheirDistancesAndStopsByItself) {
  const Matrix whole = reference::distances_among(random_points(60, 2, 3));
  Matrix some = whole;
  for (std::size_t i = 0; i < some.size(); ++i) {
    std::ranges::replace_if(some[i], [](double distance) { return distance > 2.5; }, NAN);
  }
  const Embedding embedding = solve_matrix({}, flatten(some), {.dimensions = 2});
  EXPECT_LT(embedding.stresses.size(), 3000U);
  EXPECT_TRUE(
      are_close(flatten(reference::distances_among(points_of(embedding))), flatten(whole), 1e-4));
}

TEST(SmacofOnCpu, SetsUnconnectedGroupsApart) {
  const std::vector<WeightedPair> pairs{{0, 3, 2}, {1, 2, 3}, {2, 4, 4}, {1, 4, 5}};
  const Embedding embedding = smacof({}, DistanceList{pairs, 6}, {.dimensions = 2});
  EXPECT_EQ(embedding.component, (std::vector<std::uint32_t>{1, 0, 0, 1, 0, 2}));
  for (const WeightedPair& pair : pairs) {
    EXPECT_NEAR(embedding.distance(pair.first, pair.second), pair.distance, 1e-5);
  }
  EXPECT_GE(
      std::min({embedding.distance(0, 1), embedding.distance(3, 4), embedding.distance(3, 5)}), 10);
}

TEST(SmacofOnCpu, KeepsCoincidentPointsTogether) {
  const Embedding twins = solve_matrix({}, {0, 0, 3, 0, 0, 3, 3, 3, 0});
  EXPECT_NEAR(twins.distance(0, 1), 0, 1e-6);
  EXPECT_NEAR(twins.distance(0, 2), 3, 1e-9);
  EXPECT_EQ(solve_matrix({}, std::vector<double>(9)).coordinates, std::vector<double>(15));
}

TEST(SmacofOnCpu, RefusesWhatIsNotAMatrixOfDistances) {
  const auto solving = [](const std::vector<double>& values) {
    return [=] { return solve_matrix({}, values); };
  };
  EXPECT_TRUE(is_refused(solving({0, 1, 2, 0}), "the other way round"));
  EXPECT_TRUE(is_refused(solving({0, 1, NAN, 0}), "the other way round"));
  EXPECT_TRUE(is_refused(solving({0, -1, -1, 0}), "has the distance -1"));
  EXPECT_TRUE(is_refused(solving({0, never, never, 0}), "NaN if it is not known"));
  EXPECT_TRUE(is_refused(solving({1, 0.5, 0.5, 1}), "similarities"));
  EXPECT_TRUE(is_refused(solving({0, NAN, NAN, 0}), "nothing to embed"));
  EXPECT_TRUE(is_refused(solving({0}), "Give 2 to"));
  EXPECT_TRUE(is_refused([] { return solve_matrix({}, {0, 1, 1, 0}, {.dimensions = 17}); },
                         "Give 1 to 16"));
  const std::vector<WeightedPair> pairs{{0, 1, 2}, {1, 0, 3}};
  EXPECT_TRUE(is_refused([&] { return smacof({}, DistanceList{pairs, 2}); }, "and again with 3"));
}

}  // namespace
}  // namespace cityties::test
