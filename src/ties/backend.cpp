#include "ties/backend.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "core/device.hpp"
#include "core/resources.hpp"
#include "cpu/ranker.hpp"
#include "cuda/gpu.hpp"

namespace cityties {
namespace {

/// Everything that a ranker makes of the trial origins, as bits.
std::vector<std::uint64_t> trial(Ranker& ranker, const RankingJob& job) {
  const Range origins = trial_origins(job);
  const bool is_matrix = job.value != GroupValue::pull;
  const std::size_t reach_size = origins.size() * job.limits.size();
  std::vector<std::uint64_t> bits(reach_size + job.bands.size() * job.zones());
  std::vector<double> matrix(is_matrix ? std::size_t{origins.size()} * job.zones() : 0);
  ranker.rank(origins, {.reach = bits.data(), .matrix = is_matrix ? matrix.data() : nullptr});
  ranker.drain_pull(std::span(bits).subspan(reach_size));
  std::ranges::transform(matrix, std::back_inserter(bits), same_bits<std::uint64_t, double>);
  return bits;
}

}  // namespace

JobSeconds estimate_seconds(const SourceCosts& costs, const Plan& plan, double rankings) {
  const bool counting = plan.job.ranking == Ranking::counting;
  const double cpu_ns = costs.cpu_ns + rankings * (counting ? 0.7 : 7.0);
  const double gpu_ns = costs.gpu_ns + rankings * (counting ? 0.01 : 0.2);
  return {.one_core = plan.pairs() * cpu_ns * 1e-9, .gpu = plan.pairs() * gpu_ns * 1e-9};
}

Range trial_origins(const RankingJob& job) {
  constexpr std::uint32_t trial_rows = 8;
  const std::uint32_t first = job.zones() / 2;
  return {first, std::min(job.zones(), first + trial_rows)};
}

void identify_job(const Plan& plan, const TravelSource& source, Fingerprint& fingerprint) {
  const RankingJob& job = plan.job;
  fingerprint.add_all(job.heads, job.selves, job.seekers, job.city_starts, job.limits, job.bands,
                      plan.kept_limits);
  fingerprint.add_all(std::array{job.people_per_head, plan.pull_per_tie}, std::array{job.type});
  source.identify(fingerprint);
}

Backend open_backend(const Context& context, const TravelSource& source, const Plan& plan,
                     double other_bytes) {
  const RankingJob& job = plan.job;
  const SourceCosts costs = source.costs();
  const double job_bytes = (2.0 * sizeof(Heads) + sizeof(double)) * job.zones();
  const Context fitted = fit_to_memory(
      context, other_bytes + costs.bytes_held + job_bytes,
      costs.bytes_per_reader + static_cast<double>(cpu::ranker_bytes_per_thread(job)));

  auto on_cpu = cpu::make_ranker(job, [&source] { return source.reader(); }, fitted.threads);
  if (choose_device(fitted, estimate_seconds(costs, plan)) == Device::cpu) {
    return {.device = Device::cpu, .ranker = std::move(on_cpu)};
  }
  auto on_gpu = cuda::make_ranker(job, source.device_rows(fitted));
  if (context.device == Device::automatic && trial(*on_gpu, job) != trial(*on_cpu, job)) {
    refuse_disagreement();
  }
  return {.device = Device::gpu, .ranker = std::move(on_gpu)};
}

}  // namespace cityties
