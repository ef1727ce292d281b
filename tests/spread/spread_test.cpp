#include "cityties/spread.hpp"

#include <cmath>
#include <numbers>
#include <random>

#include "core/vectors.hpp"
#include "support/expect.hpp"

namespace cityties::test {
namespace {

TEST(Regress, MatchesALineWorkedByHand) {
  // Sxx = 5, Sxy = 4, Syy = 5, and the residuals' squares add up to 1.8.
  const LineFit line = regress(std::vector{1.0, 2.0, 3.0, 4.0}, std::vector{1.0, 3.0, 2.0, 4.0});
  EXPECT_TRUE(are_close(std::vector{line.slope, line.intercept, line.r, line.slope_error,
                                    line.intercept_error, line.p},
                        std::vector{0.8, 0.5, 0.8, std::sqrt(0.18), std::sqrt(1.35), 0.2}, 1e-12));
  EXPECT_NEAR(line.slope_interval().high, 0.8 + 4.302653 * std::sqrt(0.18), 1e-6);
  EXPECT_TRUE(std::isnan(regress(std::vector{0.1, 0.1, 0.1}, std::vector{1.0, 2.0, 3.0}).slope));
  EXPECT_EQ(regress(std::vector{1.0, 2.0, 3.0}, std::vector{2.0, 4.0, 6.0}).p, 0);
}

TEST(Isotropy, HoldsUntilOneDirectionDiffersAndMergesEmptySectors) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> uniform;
  std::vector<PlanePoint> points(1);
  std::vector<double> cases(1);
  for (int i = 0; i < 210; ++i) {
    const double angle = (i % 7 + 0.5) * std::numbers::pi / 4;
    const double distance = 1 + 20 * uniform(random);
    points.push_back({distance * std::cos(angle), distance * std::sin(angle)});
    cases.push_back(std::expm1(9 - 2 * std::log(distance) + 0.2 * uniform(random)));
  }
  const Isotropy even = test_isotropy(points, 0, cases);
  EXPECT_TRUE(even.isotropic);
  EXPECT_NEAR(even.line.slope, -2, 0.02);
  ASSERT_EQ(even.sectors.size(), 7U);
  EXPECT_EQ(even.sectors[6].to_degrees, 360);
  for (std::size_t i = 1; i < cases.size(); i += 7) {
    cases[i] *= 30;
  }
  EXPECT_FALSE(test_isotropy(points, 0, cases).sectors[0].agrees);
}

TEST(Spread, FindsFlowsThatGeographyHides) {
  Outbreak outbreak{random_places(80, Coordinates::degrees, 2, 1), 5};
  std::mt19937_64 random(1);
  for (int node = 0; node < 80; ++node) {
    outbreak.flows.push_back(
        outbreak.cases.emplace_back(std::exp(static_cast<double>(random() % 90) / 10)));
  }
  const SpreadFit fit = fit_spread({}, outbreak);
  EXPECT_NEAR(fit.flow_alone.r, 1, 1e-12);
  EXPECT_LT(fit.geography.r2(), 0.1);
  EXPECT_GT(fit.manifold.r2(), 0.3);
  EXPECT_DOUBLE_EQ(fit.manifold.r2(), fit.best.r2);
  EXPECT_EQ(flows_with(1, 3, std::vector<Flow>{{0, 1, 2}, {1, 0, 3}, {1, 1, 9}, {0, 2, 7}}),
            (std::vector<double>{5, 0, 0}));
  outbreak.flows.assign(80, 0);
  EXPECT_TRUE(is_refused([&] { return fit_spread({}, outbreak); }, "No flow joins"));
}

}  // namespace
}  // namespace cityties::test
