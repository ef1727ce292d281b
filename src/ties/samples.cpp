// Estimates the ties of N people from a random sample of N_s of them. Equation numbers are those of
// "Great cities look small".

#include "cityties/samples.hpp"

#include <cmath>
#include <numeric>
#include <vector>

#include "cityties/matrix.hpp"
#include "core/refuse.hpp"
#include "ties/count.hpp"

namespace cityties {
namespace {

/// Each sample point seeks ties for N / N_s people, and the other points stand for equal shares of
/// the other N - 1 people.
Ties estimate_unbiased(const Context& context, const TravelTimes& times, double population,
                       const TieOptions& options) {
  const std::size_t points = times.zones();
  const std::vector<double> met(points, (population - 1) / static_cast<double>(points - 1));
  const std::vector<double> seekers(points, population / static_cast<double>(points));
  return count_ties_among(context, times, {.met = met, .selves = met, .seekers = seekers}, options,
                          Incoming::count);
}

/// Returns the total by equation 10: T = N [ln(N / 2 N_s) + mean of ln n_i] + 2 N_s / mean of n_i.
double paper_total(double population, std::span<const double> others) {
  const auto points = static_cast<double>(others.size());
  double log_sum = 0;
  double sum = 0;
  for (const double count : others) {
    log_sum += std::log(count + 1);  // n_i counts the point itself
    sum += count + 1;
  }
  return population * (std::log(population / (2 * points)) + log_sum / points) +
         2 * points / (sum / points);
}

/// Returns each zone's ties by equation 11, for the alpha = N / N_s people whom a point stands for.
BudgetTies paper_zones(const Context& context, const TravelTimes& times, double population,
                       const BudgetTies& sample, Ranking ranking) {
  const std::size_t points = times.zones();
  const double alpha = population / static_cast<double>(points);
  BudgetTies ties{.budget = sample.budget,
                  .total = paper_total(population, sample.reachable),
                  .incoming = std::vector<double>(points)};
  for (const double others : sample.reachable) {
    ties.reachable.push_back(alpha * (others + 1));
    ties.outgoing.push_back(alpha * std::log(alpha * (others + 1) / 2 + 1));
  }
  const auto add_incoming = [&](std::size_t first_row, std::span<const double> ranks) {
    for (std::size_t row = 0; row < ranks.size() / points; ++row) {
      for (std::size_t point = 0; point < points; ++point) {
        const double rank = ranks[row * points + point];
        if (point != first_row + row && !std::isnan(rank)) {
          ties.incoming[point] += 1 / (alpha * (rank + 1.5) + 0.5);
        }
      }
    }
  };
  compute_matrix(context, times, std::vector<double>(points, 1),
                 {.kind = MatrixKind::ranks, .budget = sample.budget, .ranking = ranking},
                 add_incoming);
  // The factor gamma of equation S33 scales the incoming ties so that they add up to the outgoing
  // ones.
  const double made = std::reduce(ties.outgoing.begin(), ties.outgoing.end());
  const double received = std::reduce(ties.incoming.begin(), ties.incoming.end());
  for (double& incoming : ties.incoming) {
    incoming *= received > 0 ? made / received : 0;
  }
  return ties;
}

Ties estimate_as_paper(const Context& context, const TravelTimes& times, double population,
                       const TieOptions& options) {
  TieOptions all{.budgets = options.budgets, .ranking = options.ranking};
  all.budgets.insert(all.budgets.end(), options.curve.begin(), options.curve.end());
  const std::vector<double> ones(times.zones(), 1);
  const Ties sample =
      count_ties_among(context, times, whole_population(ones, ones.size()), all, Incoming::skip);

  Ties ties{.device = sample.device,
            .ranking = sample.ranking,
            .population = population,
            .checkpoint = sample.checkpoint};
  CityTies& city = ties.cities.emplace_back(population);
  for (const BudgetTies& reach : sample.budgets) {
    if (ties.budgets.size() < options.budgets.size()) {
      ties.budgets.push_back(paper_zones(context, times, population, reach, options.ranking));
      city.totals.push_back(ties.budgets.back().total);
    } else {
      city.curve.push_back(paper_total(population, reach.reachable));
    }
  }
  return ties;
}

}  // namespace

Ties estimate_ties(const Context& context, const TravelTimes& times, double population,
                   Estimator estimator, const TieOptions& options) {
  const std::size_t points = times.zones();
  if (points < 2 || !(population >= static_cast<double>(points) && population <= max_population)) {
    refuse(
        "{} points cannot be a sample of {} people. Give at least 2 points, and a population "
        "between their number and {:g}.",
        points, population, max_population);
  }
  if (!options.cities.empty() || !options.buffer_zones.empty()) {
    refuse("A sample is of one city, and every point of it must be an origin.");
  }
  return estimator == Estimator::unbiased ? estimate_unbiased(context, times, population, options)
                                          : estimate_as_paper(context, times, population, options);
}

}  // namespace cityties
