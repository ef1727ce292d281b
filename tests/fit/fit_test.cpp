#include "cityties/fit.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "common/bootstrap.hpp"
#include "support/expect.hpp"

namespace cityties::test {
namespace {

CITYTIES_ON_EACH_DEVICE(FitBudget);

const std::vector<Duration> budgets = parse_duration_range("10min:190min:4min");
constexpr std::size_t planted = 15;  // 70 minutes

/// Cities whose ties level off at different budgets, with an indicator made from those at one.
std::vector<FitCity> planted_cities(std::size_t count, double noise, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::normal_distribution<double> normal;
  std::vector<FitCity> cities(count);
  for (FitCity& city : cities) {
    city.population = std::exp(13 + normal(random));
    const double crossing_minutes = std::exp(4.2 + 0.8 * normal(random));
    for (const Duration budget : budgets) {
      city.ties.push_back(city.population *
                          -std::expm1(-std::pow(to_minutes(budget) / crossing_minutes, 2)));
    }
    city.indicator = 3 * std::pow(city.ties[planted], 1.1) * std::exp(noise * normal(random));
  }
  return cities;
}

/// Least squares on a list of cities, in two passes and long double.
Line plain_fit(const std::vector<FitCity>& cities, std::size_t budget, bool unit_slope) {
  const auto count = static_cast<long double>(cities.size());
  long double mean_x = 0;
  long double mean_y = 0;
  for (const FitCity& city : cities) {
    mean_x += std::log(city.ties[budget]) / count;
    mean_y += std::log(city.indicator) / count;
  }
  long double xx = 0;
  long double xy = 0;
  long double yy = 0;
  for (const FitCity& city : cities) {
    const long double x = std::log(city.ties[budget]) - mean_x;
    const long double y = std::log(city.indicator) - mean_y;
    xx += x * x;
    xy += x * y;
    yy += y * y;
  }
  const long double slope = unit_slope ? 1 : xy / xx;
  return {static_cast<double>(slope),
          static_cast<double>(1 - (yy - 2 * slope * xy + slope * slope * xx) / yy)};
}

void expect_plain_resamples(const BudgetFit& fit, const std::vector<FitCity>& cities,
                            const FitOptions& options) {
  const auto count = static_cast<std::uint32_t>(cities.size());
  ASSERT_EQ(fit.resamples.size(), options.resamples);
  for (std::uint32_t index = 0; index < options.resamples; ++index) {
    std::vector<FitCity> drawn;
    std::set<std::uint32_t> distinct;
    for (std::uint32_t quad = 0; 4 * quad < count; ++quad) {
      draw_cities(options.seed, index, quad, count, [&](std::uint32_t city) {
        drawn.push_back(cities[city]);
        distinct.insert(city);
      });
    }
    std::vector<double> profile;
    for (std::size_t budget = 0; budget < budgets.size(); ++budget) {
      profile.push_back(plain_fit(drawn, budget, options.unit_slope).r2);
    }
    const Resample& resample = fit.resamples[index];
    ASSERT_EQ(resample.budget.has_value(), distinct.size() >= 3);
    if (resample.budget) {
      EXPECT_NEAR(profile[*resample.budget], std::ranges::max(profile), 1e-11);
      EXPECT_NEAR(resample.r2, profile[*resample.budget], 1e-11);
      EXPECT_NEAR(resample.slope, plain_fit(drawn, *resample.budget, options.unit_slope).slope,
                  1e-6);
    }
  }
}

TEST_P(FitBudget, ResamplesAsPlainLeastSquaresDoes) {
  for (const std::size_t count : {5, 33}) {
    const std::vector<FitCity> cities = planted_cities(count, 0.2, count);
    for (const bool unit_slope : {false, true}) {
      const FitOptions options{
          .unit_slope = unit_slope, .resamples = 70, .seed = 3, .keep_resamples = true};
      context.verify = true;
      const BudgetFit fit = fit_budget(context, budgets, cities, options);
      EXPECT_EQ(fit.device, context.device);
      EXPECT_EQ(fit.degenerate_resamples > 0, count == 5);
      EXPECT_NEAR(fit.regression.r2, plain_fit(cities, fit.best, unit_slope).r2, 1e-12);
      expect_plain_resamples(fit, cities, options);
    }
  }
}

TEST_P(FitBudget, TellsApartBudgetsWhoseR2DiffersByBillionths) {
  std::vector<FitCity> cities = planted_cities(40, 0.2, 4);
  for (FitCity& city : cities) {
    const double level = 1e9 * city.population;
    std::ranges::transform(city.ties, city.ties.begin(), [&](double ties) {
      return level * std::pow(ties / city.population, 1e-6);
    });
  }
  const FitOptions options{.resamples = 40, .keep_resamples = true};
  const BudgetFit fit = fit_budget(context, budgets, cities, options);
  EXPECT_LT(std::ranges::max(fit.profile) - std::ranges::min(fit.profile), 1e-5);
  expect_plain_resamples(fit, cities, options);
}

TEST(FitBudgetOnCpu, GivesTheHandWorkedValues) {
  // In logarithms the ties are 0 to 4 and the indicator is 1, 3, 2, 5, 4; its area is e.
  std::vector<FitCity> cities;
  for (const double y : {1, 3, 2, 5, 4}) {
    const double ties = std::exp(cities.size() + 1);
    cities.push_back({.name = "",
                      .population = 100 * ties,
                      .ties = {0, ties},
                      .indicator = std::exp(y + 1),
                      .per = std::exp(1)});
  }
  const BudgetFit fit = fit_budget({}, {1min, 2min}, cities, {.resamples = 0});
  EXPECT_EQ(fit.budgets, std::vector<Duration>{2min});
  EXPECT_NEAR(fit.regression.slope, 0.8, 1e-12);
  EXPECT_NEAR(fit.regression.intercept, 1.4, 1e-12);
  EXPECT_NEAR(fit.regression.r2, 0.64, 1e-12);
  EXPECT_NEAR(fit.regression.slope_error, std::sqrt(0.12), 1e-12);
  // Each held-out error is the residual over one minus the leverage.
  const double squares = 1 + std::pow(0.8 / 0.7, 2) + std::pow(1 / 0.8, 2) +
                         std::pow(1.2 / 0.7, 2) + std::pow(0.6 / 0.4, 2);
  EXPECT_NEAR(fit.regression.held_out_r2, 1 - squares / 10, 1e-12);
  EXPECT_NEAR(fit.baselines[0].regression.r2, 0.64, 1e-12);
  EXPECT_FALSE(fit.bootstrap_interval.has_value());
}

TEST(FitBudgetOnCpu, RecoversAPlantedBudget) {
  const BudgetFit fit = fit_budget({}, budgets, planted_cities(100, 0.01, 1), {});
  EXPECT_EQ(fit.best, planted);
  EXPECT_NEAR(fit.regression.slope, 1.1, 0.005);
  EXPECT_NEAR(std::exp(fit.regression.intercept), 3, 0.1);
  EXPECT_EQ(fit.why_not_identified, "");
  EXPECT_GT(fit.regression.held_out_r2, fit.baselines[0].regression.held_out_r2);
}

TEST(FitBudgetOnCpu, CoversAPlantedBudgetAboutAsOftenAsItClaims) {
  constexpr int trials = 400;
  double by_bootstrap = 0;
  double by_fisher = 0;
  for (std::uint64_t seed = 0; seed < trials; ++seed) {
    const BudgetFit fit =
        fit_budget({}, budgets, planted_cities(100, 0.6, seed), {.resamples = 500, .seed = seed});
    const auto covers = [](const std::optional<Interval>& interval) {
      return interval && interval->low <= 70 && interval->high >= 70 ? 1.0 / trials : 0;
    };
    by_bootstrap += covers(fit.bootstrap_interval);
    by_fisher += covers(fit.fisher_interval);
  }
  EXPECT_NEAR(by_bootstrap, 0.95, 0.035);
  EXPECT_NEAR(by_fisher, 0.95, 0.035);
}

TEST(FitBudgetOnCpu, SaysWhenTheBudgetIsNotIdentified) {
  const auto verdict = [](const std::vector<FitCity>& cities) {
    return fit_budget({}, budgets, cities, {}).why_not_identified;
  };
  std::vector<FitCity> cities = planted_cities(60, 0.01, 2);
  std::vector<FitCity> levelled = cities;
  for (std::size_t i = 0; i < cities.size(); ++i) {
    std::fill(levelled[i].ties.begin() + planted, levelled[i].ties.end(), cities[i].ties[planted]);
    cities[i].indicator = cities[i].population;
  }
  EXPECT_EQ(verdict(cities), "the best fit is at the longest budget tried");
  EXPECT_NE(verdict(levelled).find("plateau"), std::string::npos);
  EXPECT_EQ(fit_budget({}, budgets, levelled, {}).best, planted);
  EXPECT_NE(verdict(planted_cities(30, 2.0, 3)), "");
}

TEST(FitBudgetOnCpu, KeepsIntervalsWithinTheBudgetsAndDoubtsThoseThatReachAnEdge) {
  std::set<std::string> verdicts;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    const BudgetFit fit = fit_budget({}, budgets, planted_cities(30, 1.5, seed), {.resamples = 0});
    verdicts.insert(fit.why_not_identified);
    const Interval fisher = fit.fisher_interval.value_or(Interval{10, 190});
    EXPECT_GE(fisher.low, 10);
    EXPECT_LE(fisher.high, 190);
    if (fit.why_not_identified.empty()) {
      EXPECT_GT(fisher.low, 10);
      EXPECT_LT(fisher.high, 190);
    }
  }
  EXPECT_TRUE(verdicts.contains(""));
  EXPECT_TRUE(verdicts.contains("the Fisher interval ends at the shortest budget tried"));
  EXPECT_TRUE(verdicts.contains("the fit is about as good at the longest budget tried"));
}

TEST(FitBudgetOnCpu, DoubtsABudgetOnAPlateauOrWhoseIntervalReachesOne) {
  const auto verdict_if_level = [](double noise, std::size_t first, std::size_t end) {
    std::vector<FitCity> cities = planted_cities(100, noise, 1);
    for (FitCity& city : cities) {
      std::fill(city.ties.begin() + first, city.ties.begin() + end, city.ties[first]);
    }
    return fit_budget({}, budgets, cities, {.resamples = 0}).why_not_identified;
  };
  EXPECT_EQ(verdict_if_level(0.01, planted, planted + 11),
            "the best fit is on a plateau from 70 min to 110 min");
  const std::string verdict = verdict_if_level(0.6, planted + 4, budgets.size());
  EXPECT_TRUE(verdict.starts_with("the Fisher interval ends"));
  EXPECT_TRUE(verdict.ends_with("on the plateau where every city's ties have stopped growing"));
}

TEST(FitBudgetOnCpu, DropsCitiesWithTheirReasons) {
  std::vector<FitCity> cities = planted_cities(9, 0.1, 5);
  cities[0].indicator = 0;
  cities[1].indicator = std::nan("");
  cities[2].per = -1;
  cities[3].prevalence = cities[3].population;
  const BudgetFit fit = fit_budget({}, budgets, cities, {});
  ASSERT_EQ(fit.dropped.size(), 4U);
  EXPECT_EQ(fit.dropped[0].reason, "its indicator is 0, which has no logarithm");
  EXPECT_EQ(fit.dropped[1].reason, "its indicator is blank");
  cities.pop_back();
  EXPECT_TRUE(
      is_refused([&] { return fit_budget({}, budgets, cities, {}); }, "4 cities can be used"));
  cities.assign(6, cities.back());
  EXPECT_TRUE(
      is_refused([&] { return fit_budget({}, budgets, cities, {}); }, "the same in every city"));
}

}  // namespace
}  // namespace cityties::test
