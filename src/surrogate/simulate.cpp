#include "cityties/simulate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "cpu/ranker.hpp"
#include "cpu/walk.hpp"
#include "cuda/gpu.hpp"
#include "runtime/device.hpp"
#include "ties/backend.hpp"
#include "ties/plan.hpp"

namespace cityties {
namespace {

WalkJob number_people(std::span<const double> population, const SimulationOptions& options) {
  const double total = std::reduce(population.begin(), population.end());
  if (total < 1 || total > max_simulated_people) {
    refuse("There are {} people. A simulation takes 1 to {}.", total, max_simulated_people);
  }
  WalkJob job{
      .first_people = {0}, .zones = {}, .seed = options.seed, .keep_network = options.keep_network};
  for (std::uint32_t zone = 0; zone < population.size(); ++zone) {
    if (population[zone] != std::floor(population[zone])) {
      refuse("Zone {} (counting from 0) has {} people. A simulation needs whole ones.", zone,
             population[zone]);
    }
    job.zones.insert(job.zones.end(), static_cast<std::size_t>(population[zone]), zone);
    job.first_people.push_back(static_cast<std::uint32_t>(job.zones.size()));
  }
  job.near_positions = static_cast<std::uint32_t>(std::ceil(1.5 * std::sqrt(total)));
  job.near_capacity = std::min(job.people(), 16 * job.near_positions);
  return job;
}

SimulatedAttribute run_replicates(const Context& context, Walker& walker, const WalkJob& job,
                                  std::uint32_t replicates, Range origins) {
  SimulatedAttribute result{.ties = {.totals = std::vector<std::uint64_t>(replicates)},
                            .out_degrees = std::vector<std::uint64_t>(job.people()),
                            .in_degrees = std::vector<std::uint64_t>(job.people())};
  for (Range batch; batch.end < replicates;) {
    batch = {batch.end, std::min(replicates, batch.end + walker.batch_replicates())};
    walker.start(batch);
    // The work is cut into rounds of a few billion steps, so that progress can be reported between
    // them.
    const double walks = 1.0 * job.people() * batch.size();
    const double rounds = 1 + walks * job.near_positions / 1e9;
    const auto round_rows =
        std::max<std::uint32_t>(thread_count(context), std::ceil(origins.size() / rounds));
    for (Range round{0, origins.begin}; round.end < origins.end;) {
      report_progress(context, "Simulating",
                      (batch.begin + 1.0 * batch.size() * round.end / origins.end) / replicates);
      round = {round.end, std::min(origins.end, round.end + round_rows)};
      walker.walk(round);
    }
    walker.finish(result);
  }
  for (std::vector<std::uint64_t>* degrees : {&result.out_degrees, &result.in_degrees}) {
    while (degrees->back() == 0) {
      degrees->pop_back();
    }
  }
  std::ranges::sort(result.network);
  return result;
}

bool agree(const SimulatedAttribute& one, const SimulatedAttribute& other) {
  return one.ties.totals == other.ties.totals && one.in_degrees == other.in_degrees &&
         one.network == other.network;
}

SimulatedAttribute simulate_attribute(const Context& context, const TravelSource& source,
                                      const PopulationRoles& roles, WalkJob& job, Duration budget,
                                      std::uint32_t replicates, Device& device) {
  const Plan plan =
      make_plan(source.scale(), roles, {.value = GroupValue::rank, .valued = {&budget, 1}});
  job.ranking = &plan.job;
  const SourceCosts costs = source.costs();
  const double people = job.people();
  const Context fitted = fit_to_memory(
      context, costs.bytes_held + people * (job.keep_network ? 300 : 60) + 16.0 * replicates,
      costs.bytes_per_reader + static_cast<double>(cpu::ranker_bytes_per_thread(plan.job)) +
          40.0 * source.zones() + 12 * people);
  const auto on_cpu =
      cpu::make_walker(job, [&] { return source.reader(); }, fitted.threads, fitted.memory_bytes);

  JobEstimate estimate = estimate_ranking(costs, plan);
  const double steps = people * replicates * (job.near_positions + 100);
  estimate.one_core_seconds += 1e-9 * steps;
  estimate.gpu_seconds += 1e-11 * steps;
  const DeviceChoice choice = choose_device(fitted, estimate);
  device = choice.device();
  const Range everybody{0, source.zones()};
  if (!choice.is_gpu()) {
    return run_replicates(context, *on_cpu, job, replicates, everybody);
  }
  const auto on_gpu = cuda::make_walker(job, source.device_rows(fitted));
  choice.check_sample([&] {
    const Range sample = sample_origins(source.zones());
    return agree(run_replicates({}, *on_gpu, job, 1, sample),
                 run_replicates({}, *on_cpu, job, 1, sample));
  });
  SimulatedAttribute result = run_replicates(context, *on_gpu, job, replicates, everybody);
  choice.check_all(
      [&] { return agree(result, run_replicates(context, *on_cpu, job, replicates, everybody)); });
  return result;
}

}  // namespace

double Sampling::mean() const {
  return std::accumulate(totals.begin(), totals.end(), 0.0) / static_cast<double>(totals.size());
}

double Sampling::standard_deviation() const {
  const double centre = mean();
  double squares = 0;
  for (const std::uint64_t total : totals) {
    squares += std::pow(static_cast<double>(total) - centre, 2);
  }
  return std::sqrt(squares / static_cast<double>(totals.size() - 1));
}

double Sampling::standard_error() const {
  return standard_deviation() / std::sqrt(totals.size());
}

Simulation simulate(const Context& context, const TravelTimes& times,
                    std::span<const double> population, const SimulationOptions& options) {
  if (options.replicates == 0 || options.replicates > max_replicates ||
      options.budgets.size() > max_budgets) {
    refuse("A simulation takes 1 to {} replicates, and at most {} budgets.", max_replicates,
           max_budgets);
  }
  const PopulationRoles roles = whole_population(population, times.zones());
  WalkJob job = number_people(population, options);
  Context alone = context;
  alone.cluster = nullptr;
  alone.checkpoint_folder.clear();
  const std::vector<double> expected =
      count_ties(alone, times, population, {.curve = options.budgets}).curve();

  Simulation simulation{.ties = {.totals = std::vector<std::uint64_t>(options.replicates)}};
  for (; job.attribute < options.budgets.size(); ++job.attribute) {
    const Duration budget = options.budgets[job.attribute];
    SimulatedAttribute& attribute = simulation.attributes.emplace_back(simulate_attribute(
        alone, times.source(), roles, job, budget, options.replicates, simulation.device));
    attribute.budget = budget;
    attribute.ties.expected = expected[job.attribute];
    simulation.ties.expected += attribute.ties.expected;
    std::vector<std::uint64_t>& totals = simulation.ties.totals;
    std::ranges::transform(attribute.ties.totals, totals, totals.begin(), std::plus{});
  }
  return simulation;
}

}  // namespace cityties
