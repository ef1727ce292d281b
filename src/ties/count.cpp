#include "ties/count.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "runtime/device.hpp"
#include "runtime/pass.hpp"
#include "ties/arrangement.hpp"
#include "ties/backend.hpp"
#include "ties/plan.hpp"
#include "ties/tally.hpp"

namespace cityties {
namespace {

void check_options(const TieOptions& options, std::size_t zones, Incoming incoming) {
  if (options.budgets.empty() && options.curve.empty()) {
    refuse("No budget was given. Give at least one, or a curve.");
  }
  if (incoming == Incoming::count && options.budgets.size() > max_budgets) {
    refuse("{} budgets are past the limit of {}. Ask for a curve to get totals at more.",
           options.budgets.size(), max_budgets);
  }
  if (options.curve.size() > 2 * max_range_points) {
    refuse("The curve has {} points, past the limit of {}.", options.curve.size(),
           2 * max_range_points);
  }
  if (!options.buffer_zones.empty() && std::ranges::max(options.buffer_zones) >= zones) {
    refuse("A buffer zone is number {}, but the {} zones are numbered from 0.",
           std::ranges::max(options.buffer_zones), zones);
  }
  if (!options.cities.empty() && options.cities.size() != zones) {
    refuse("{} cities are given for {} zones. Give each zone's.", options.cities.size(), zones);
  }
}

/// Turns the integer sums into results. `roles` is in the plan's order of zones, and the results
/// are in the caller's.
Ties read_tally(const Plan& plan, const Tally& tally, const PopulationRoles& roles,
                std::span<const std::uint32_t> order, const TieOptions& options) {
  Ties ties;
  const std::vector<std::uint32_t>& starts = plan.job.city_starts;
  for (std::size_t index = 0; index + 1 < starts.size(); ++index) {
    CityTies& city = ties.cities.emplace_back();
    city.population = std::reduce(roles.seekers.begin() + starts[index],
                                  roles.seekers.begin() + starts[index + 1]);
    ties.population += city.population;
    for (const Duration budget : options.budgets) {
      city.totals.push_back(tally.total(index, plan.limit_of(budget)));
    }
    for (const Duration budget : options.curve) {
      city.curve.push_back(tally.total(index, plan.limit_of(budget)));
    }
  }
  for (std::size_t index = 0; index < options.budgets.size(); ++index) {
    BudgetTies& result = ties.budgets.emplace_back(options.budgets[index]);
    for (const CityTies& city : ties.cities) {
      result.total += city.totals[index];
    }
    result.reachable.resize(order.size());
    result.outgoing.resize(order.size());
    result.incoming.resize(order.size());
    const std::size_t band = plan.band_of(result.budget);
    for (std::uint32_t i = 0; i < order.size(); ++i) {
      const double reachable = tally.reachable(index, i);
      result.reachable[order[i]] = reachable;
      result.outgoing[order[i]] = roles.seekers[i] * ties_per_person(reachable);
      if (band < plan.job.bands.size()) {
        result.incoming[order[i]] = roles.met[i] * tally.received(band, i);
      }
    }
  }
  return ties;
}

/// Limits a round so that its table of people in reach stays within 8 MB, unless so few rows would
/// leave a GPU half idle.
std::uint32_t most_rows_per_round(const Plan& plan) {
  const std::size_t limits = plan.job.limits.size();
  const std::size_t rows = std::max<std::size_t>((1 << 20) / limits, limits < 2048 ? 4096 : 64);
  return static_cast<std::uint32_t>(std::min<std::size_t>(rows, plan.job.zones()));
}

std::filesystem::path tally_rows(const Context& context, const Plan& plan,
                                 const TravelSource& source, Ranker& ranker, Tally& tally) {
  std::vector<FixedPeople> reach;
  const auto add_rows = [&](Range origins) {
    reach.resize(origins.size() * plan.job.limits.size());
    ranker.rank(origins, {.reach = reach.data()});
    tally.add_rows(thread_count(context), origins, reach);
  };
  return run_pass(context,
                  {.task = "Counting ties",
                   .rows = plan.job.zones(),
                   .most_rows_per_round = most_rows_per_round(plan),
                   .sums = tally.words(),
                   .identify = [&](Fingerprint& print) { identify_job(plan, source, print); },
                   .add_rows = add_rows,
                   .flush = [&] { ranker.drain_received(tally.received_sums()); }});
}

/// Counts again on the CPU and compares. If the CPU made the first tally, the second is made by
/// sorting, so that one way of ranking checks the other.
bool recount_agrees(const Context& context, const TravelSource& source, Plan plan,
                    Device first_device, Tally& first, double other_bytes) {
  const Context on_cpu = checking_context(context);
  if (first_device == Device::cpu) {
    plan.job.ranking = Ranking::sorting;
  }
  const Backend backend = open_backend(on_cpu, source, plan, other_bytes);
  Tally second(plan);
  tally_rows(on_cpu, plan, source, *backend.ranker, second);
  return std::ranges::equal(first.words(), second.words());
}

}  // namespace

Ties count_ties_among(const Context& context, const TravelTimes& times, PopulationRoles roles,
                      const TieOptions& options, Incoming incoming) {
  check_options(options, times.zones(), incoming);
  const Arrangement arrangement = arrange(times.source(), options);
  const auto& [order, city_starts] = arrangement;
  const TravelTimes arranged = times.select(order);
  roles = arrangement.arranged(std::move(roles), options);

  std::vector<Duration> reached = options.curve;
  reached.insert(reached.end(), options.budgets.begin(), options.budgets.end());
  Plan plan = make_plan(
      arranged.source().scale(), roles,
      {.ranking = options.ranking,
       .valued = incoming == Incoming::count ? options.budgets : std::span<const Duration>(),
       .reached = reached,
       .city_starts = city_starts});
  for (const Duration budget : options.budgets) {
    plan.kept_limits.push_back(plan.limit_of(budget));
  }

  const std::size_t tallies = context.verify ? 2 : 1;
  const std::size_t words = tallies * Tally::words_needed(plan) +
                            most_rows_per_round(plan) * plan.job.limits.size() +
                            (4 + 3 * options.budgets.size()) * order.size();  // roles and results
  const double other_bytes = static_cast<double>(words * sizeof(double));
  Backend backend = open_backend(context, arranged.source(), plan, other_bytes);
  Tally tally(plan);
  std::filesystem::path checkpoint =
      tally_rows(context, plan, arranged.source(), *backend.ranker, tally);
  const Ranking ranking = backend.ranker->ranking();
  backend.ranker.reset();
  const Device device = backend.choice.device();
  backend.choice.check_all_on_either_device(
      [&] { return recount_agrees(context, arranged.source(), plan, device, tally, other_bytes); });

  Ties ties = read_tally(plan, tally, roles, order, options);
  ties.device = device;
  ties.ranking = ranking;
  ties.checkpoint = std::move(checkpoint);
  return ties;
}

std::vector<double> Ties::curve() const {
  std::vector<double> sums(cities.front().curve.size());
  for (const CityTies& city : cities) {
    std::ranges::transform(city.curve, sums, sums.begin(), std::plus{});
  }
  return sums;
}

Ties count_ties(const Context& context, const TravelTimes& times,
                std::span<const double> population, const TieOptions& options) {
  return count_ties_among(context, times, whole_population(population, times.zones()), options,
                          Incoming::count);
}

}  // namespace cityties
