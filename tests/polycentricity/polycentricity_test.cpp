#include "cityties/polycentricity.hpp"

#include <algorithm>
#include <cmath>

#include "common/mixture.hpp"
#include "core/vectors.hpp"
#include "statistics/averages.hpp"
#include "support/expect.hpp"

namespace cityties::test {
namespace {

using Components = std::vector<Mixture::Component>;

double chance(Mixture::Component part, double hops) {
  return part.weight * std::exp(hops * std::log(part.mean) - part.mean - std::lgamma(hops + 1));
}

/// Returns the log-likelihood before the step.
double reference_step(Components& parts, const Arrivals& arrivals) {
  Components sums(parts.size());
  double log_likelihood = 0;
  for (std::size_t hops = 1; hops <= arrivals.journeys.size(); ++hops) {
    const double count = arrivals.journeys[hops - 1];
    const std::vector<double> chances =
        collect(parts, [&](auto part) { return chance(part, hops); });
    const double total = std::reduce(chances.begin(), chances.end());
    for (std::size_t j = 0; j < parts.size() && count > 0; ++j) {
      sums[j].weight += count * chances[j] / total;
      sums[j].mean += hops * count * chances[j] / total;
    }
    log_likelihood += count > 0 ? count * std::log(total) : 0;
  }
  parts = collect<Mixture::Component>(sums, [&](auto sum) {
    return Mixture::Component{sum.weight / arrivals.total(), sum.mean / sum.weight};
  });
  return log_likelihood;
}

Arrivals expected_arrivals(const Components& parts, std::size_t longest) {
  return {0, collect(indices_below(longest), [&](double bin) {
            return std::round(1e5 * parts.size() * mean_of(collect(parts, [&](auto part) {
                                return chance(part, bin + 1);
                              })));
          })};
}

TEST(Exponentiate, AgreesWithTheLibrary) {
  for (double x : {0.0, 1e-9, 1.0, 35.0, 499.0}) {
    const double expected = std::exp(x);
    exponentiate(x);
    EXPECT_NEAR(x / expected, 1, 1e-12);
  }
}

CITYTIES_ON_EACH_DEVICE(PoissonMixtures);

TEST_P(PoissonMixtures, ReachAFixedPointOfTheTextbookStepThatBeatsTheTruth) {
  const Components truth{{0.3, 6}, {0.5, 19}, {0.2, 37}};
  const std::vector<Arrivals> arrivals{
      expected_arrivals(truth, 60), {0, {0, 0}}, expected_arrivals({{0.5, 9}, {0.5, 30}}, 55)};
  for (const std::size_t components : {1, 2, 3}) {
    const std::vector<Mixture> fits = fit_mixtures(context, arrivals, components).of_arrivals;
    EXPECT_TRUE(fits[1].components.empty());
    Components stepped = fits[0].components;
    EXPECT_NEAR(reference_step(stepped, arrivals[0]), fits[0].log_likelihood, 1e-5);
    EXPECT_TRUE(are_close(collect(stepped, &Mixture::Component::mean),
                          collect(fits[0].components, &Mixture::Component::mean), 1e-5));
    EXPECT_NEAR(fits[0].bic,
                (2.0 * components - 1) * std::log(arrivals[0].total()) - 2 * fits[0].log_likelihood,
                1e-6);
    if (components == 3) {
      Components planted = truth;
      EXPECT_GE(fits[0].log_likelihood, reference_step(planted, arrivals[0]));
      EXPECT_NEAR(fits[0].components[1].mean, 19, 0.05);
    }
  }
}

TEST_P(PoissonMixtures, GiveTheCpusBitsAndCopeWithOneLength) {
  const std::vector<Arrivals> arrivals{{0, {0, 0, 7}}, {0, {5, 1, 0, 0, 0, 0, 0, 0, 2.5}}};
  for (const std::size_t components : {2, 4, 5}) {
    const std::vector<Mixture> fits = fit_mixtures(context, arrivals, components).of_arrivals;
    const std::vector<Mixture> again =
        fit_mixtures({.device = Device::cpu, .threads = 3}, arrivals, components).of_arrivals;
    EXPECT_EQ(collect(fits[1].components, &Mixture::Component::mean),
              collect(again[1].components, &Mixture::Component::mean));
    EXPECT_NEAR(fits[0].log_likelihood, 7 * std::log(4.5 * std::exp(-3)), 1e-9);
  }
}

TEST(PoissonMixturesOnCpu, SeparateTheShortestJourneysFromTheLongest) {
  Arrivals arrivals{0, std::vector<double>(max_journey_hops)};
  arrivals.journeys.front() = arrivals.journeys.back() = 1;
  const Components parts = fit_mixtures({}, {&arrivals, 1}, 2).of_arrivals[0].components;
  EXPECT_TRUE(are_close(std::vector{parts[0].mean, parts[1].mean, parts[0].weight},
                        std::vector{1.0, 500.0, 0.5}, 1e-9));
  arrivals.journeys.push_back(1);
  EXPECT_TRUE(is_refused([&] { return fit_mixtures({}, {&arrivals, 1}, 2); }, "501 hops"));
}

TEST(Polycentricity, HasSlopeOneWhereEveryJourneyStartsAtTheNucleus) {
  const std::vector<StationLink> links{{0, 1}, {2, 1}, {2, 3}, {3, 4}, {4, 5}};
  const Hops hops({}, 7, links);
  EXPECT_EQ(hops.between(5, 1), 4);
  EXPECT_EQ(hops.between(0, 6), Hops::unconnected);
  std::vector<Arrivals> arrivals{{0, {9}}, {6, {}}};
  for (std::uint32_t station = 1; station <= 5; ++station) {
    arrivals.emplace_back(station, std::vector<double>(station)).journeys.back() = 10.0 * station;
  }
  const Polycentricity found = measure_polycentricity({}, hops, arrivals, {.components = {1}});
  EXPECT_EQ(found.destinations, (std::vector<std::uint32_t>{2, 3, 4, 5, 6}));
  const ComponentTrend& trend = found.fits[0].trends[0];
  EXPECT_TRUE(are_close(std::vector{trend.line.slope, trend.line.r, trend.slope_interval.low},
                        std::vector{1.0, 1.0, 1.0}, 1e-12));
  // From the far end, means of 1, 1, 2, 3 and 4 lie 5, 4, 3, 2 and 1 hops away.
  EXPECT_NEAR(trend.by_nucleus[5].slope, -0.8, 1e-12);
}

}  // namespace
}  // namespace cityties::test
