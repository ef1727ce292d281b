#include "scenario/pair_changes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/resources.hpp"
#include "cpu/pair_changes.hpp"
#include "cuda/gpu.hpp"
#include "geometry/points.hpp"
#include "runtime/device.hpp"
#include "runtime/pass.hpp"
#include "ties/arrangement.hpp"
#include "ties/backend.hpp"
#include "ties/plan.hpp"

namespace cityties {
namespace {

/// The base or the scenario, with its zones in the order in which both are ranked.
struct Side {
  Side(const Case& given, const Arrangement& arrangement, const TieOptions& options)
      : times(given.times.select(arrangement.order)) {
    const Duration longest = std::ranges::max(options.budgets);
    plan =
        make_plan(times.source().scale(),
                  arrangement.arranged(whole_population(given.population, times.zones()), options),
                  {.value = GroupValue::probability,
                   .ranking = options.ranking,
                   .valued = {&longest, 1},
                   .city_starts = arrangement.city_starts});
  }

  [[nodiscard]] cpu::ReaderFactory readers() const {
    return [this] { return times.source().reader(); };
  }

  TravelTimes times;
  Plan plan;
};

PairJob make_job(const Side& base, const Side& scenario, const CompareOptions& options,
                 const Arrangement& arrangement, double length_step_km) {
  PairJob job;
  job.base = &base.plan.job;
  job.scenario = &scenario.plan.job;
  for (const Duration budget : options.ties.budgets) {
    job.budgets.push_back(
        {base.plan.scale.limit_for(budget), scenario.plan.scale.limit_for(budget)});
  }
  job.time_ratio = base.plan.scale.to_minutes(1) / scenario.plan.scale.to_minutes(1);
  const std::vector<FixedPeople>& fixed_people = job.scenario->fixed_people;
  job.share_per_unit =
      1 / std::max(1.0, to_people(std::reduce(fixed_people.begin(), fixed_people.end()), 1));
  job.points.fill(std::vector<std::int32_t>(fixed_people.size()));
  if (length_step_km > 0) {
    job.points = points_of(options.places.select(arrangement.order));
    job.lengths = {
        .curvature = curvature_of(options.places),
        .bins_per_step = static_cast<float>(1 / (length_step_km * 1000 * steps_per_metre))};
  }
  return job;
}

void read_sums(const PairJob& job, const Plan& scenario, std::span<const std::uint64_t> sums,
               ScenarioTies& result) {
  const double pairs_per_unit =
      scenario.job.people_per_unit / job.share_per_unit / scenario.units_per_tie;
  for (std::size_t slot = 0; slot < job.slots(); ++slot) {
    PairCount& count = result.budgets[slot / change_slots].pairs[slot % change_slots / length_bins];
    const double person_pairs = static_cast<double>(sums[job.slots() + slot]) * pairs_per_unit;
    count.zone_pairs += sums[slot];
    count.person_pairs += person_pairs;
    count.person_pairs_by_length[slot % length_bins] = person_pairs;
  }
  result.slower_pairs = sums.back();
}

std::vector<std::uint64_t> sums_of(PairComparer& comparer, const PairJob& job, Range origins) {
  std::vector<std::uint64_t> sums(job.words());
  comparer.compare(origins, sums);
  return sums;
}

}  // namespace

double choose_length_step_km(const Places& places) {
  if (places.empty()) {
    return 0;
  }
  const double least = std::max(span_km(points_of(places)), 0.1) / length_bins;
  const double decade = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1.0, 2.0, 2.5, 5.0}) {
    if (factor * decade >= least) {
      return factor * decade;
    }
  }
  return 10 * decade;
}

std::filesystem::path count_pair_changes(const Context& context, const Case& base,
                                         const Case& scenario, const CompareOptions& options,
                                         double length_step_km, ScenarioTies& result) {
  const Arrangement arrangement = arrange(scenario.times.source(), options.ties);
  const Side before(base, arrangement, options.ties);
  const Side after(scenario, arrangement, options.ties);
  const PairJob job = make_job(before, after, options, arrangement, length_step_km);

  SourceCosts costs = before.times.source().costs();
  costs += after.times.source().costs();
  const Context fitted = fit_to_memory(
      context, costs.bytes_held + 100.0 * job.base->zones(),
      costs.bytes_per_reader + static_cast<double>(cpu::comparer_bytes_per_thread(job)));
  const auto on_cpu = cpu::make_comparer(job, before.readers(), after.readers(), fitted.threads);
  const DeviceChoice choice =
      choose_device(fitted, estimate_ranking(costs, after.plan, /*rankings=*/4));
  std::unique_ptr<PairComparer> on_gpu;
  if (choice.is_gpu()) {
    on_gpu = cuda::make_comparer(job, before.times.source().device_rows(fitted),
                                 after.times.source().device_rows(fitted));
  }
  const auto agrees_on = [&](Range origins) {
    return sums_of(*on_gpu, job, origins) == sums_of(*on_cpu, job, origins);
  };
  choice.check_sample([&] { return agrees_on(sample_origins(job.base->zones())); });
  choice.check_all([&] { return agrees_on({0, job.base->zones()}); });

  std::vector<std::uint64_t> sums(job.words());
  const auto identify = [&](Fingerprint& fingerprint) {
    identify_job(before.plan, before.times.source(), fingerprint);
    identify_job(after.plan, after.times.source(), fingerprint);
    fingerprint.add_all(job.budgets, job.points[0], job.points[1], job.points[2],
                        std::array{job.time_ratio, length_step_km});
  };
  std::filesystem::path checkpoint = run_pass(
      context,
      {.task = "Comparing pairs",
       .rows = job.base->zones(),
       .most_rows_per_round = job.base->zones(),
       .sums = sums,
       .identify = identify,
       .add_rows = [&](Range origins) { (on_gpu ? on_gpu : on_cpu)->compare(origins, sums); }});
  read_sums(job, after.plan, sums, result);
  return checkpoint;
}

}  // namespace cityties
