#include "ties/backend.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "core/resources.hpp"
#include "cpu/ranker.hpp"
#include "cuda/gpu.hpp"
#include "runtime/device.hpp"

namespace cityties {
namespace {

/// Ranks the sample origins and returns all the results as bits, so that two devices can be
/// compared exactly.
std::vector<std::uint64_t> rank_sample(Ranker& ranker, const RankingJob& job) {
  const Range origins = sample_origins(job.zones());
  const bool is_matrix = job.value != GroupValue::received;
  const std::size_t reach_size = origins.size() * job.limits.size();
  std::vector<std::uint64_t> bits(reach_size + job.bands.size() * job.zones());
  std::vector<double> matrix(is_matrix ? std::size_t{origins.size()} * job.zones() : 0);
  ranker.rank(origins, {.reach = bits.data(), .matrix = is_matrix ? matrix.data() : nullptr});
  ranker.drain_received(std::span(bits).subspan(reach_size));
  std::ranges::transform(matrix, std::back_inserter(bits),
                         [](double value) { return same_bits<std::uint64_t>(value); });
  return bits;
}

}  // namespace

JobEstimate estimate_ranking(const SourceCosts& costs, const Plan& plan, double rankings) {
  const bool counting = plan.job.ranking == Ranking::counting;
  const double cpu_ns = costs.cpu_ns + rankings * (counting ? 0.7 : 7.0);
  const double gpu_ns = costs.gpu_ns + rankings * (counting ? 0.01 : 0.2);
  return {.one_core_seconds = plan.pairs() * cpu_ns * 1e-9,
          .gpu_seconds = plan.pairs() * gpu_ns * 1e-9};
}

void identify_job(const Plan& plan, const TravelSource& source, Fingerprint& fingerprint) {
  const RankingJob& job = plan.job;
  fingerprint.add_all(job.fixed_people, job.selves, job.seekers, job.city_starts, job.limits,
                      job.bands, plan.kept_limits);
  fingerprint.add_all(std::array{job.people_per_unit, plan.units_per_tie}, std::array{job.type});
  source.identify(fingerprint);
}

Backend open_backend(const Context& context, const TravelSource& source, const Plan& plan,
                     double other_bytes) {
  const RankingJob& job = plan.job;
  const SourceCosts costs = source.costs();
  const double job_bytes = (2.0 * sizeof(FixedPeople) + sizeof(double)) * job.zones();
  const Context fitted = fit_to_memory(
      context, other_bytes + costs.bytes_held + job_bytes,
      costs.bytes_per_reader + static_cast<double>(cpu::ranker_bytes_per_thread(job)));

  auto on_cpu = cpu::make_ranker(job, [&source] { return source.reader(); }, fitted.threads);
  const DeviceChoice choice = choose_device(fitted, estimate_ranking(costs, plan));
  if (!choice.is_gpu()) {
    return {.choice = choice, .ranker = std::move(on_cpu)};
  }
  auto on_gpu = cuda::make_ranker(job, source.device_rows(fitted));
  choice.check_sample([&] { return rank_sample(*on_gpu, job) == rank_sample(*on_cpu, job); });
  return {.choice = choice, .ranker = std::move(on_gpu)};
}

}  // namespace cityties
