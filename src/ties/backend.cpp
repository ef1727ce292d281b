#include "ties/backend.hpp"

#include <algorithm>
#include <vector>

#include "core/device.hpp"
#include "core/resources.hpp"
#include "cpu/ranker.hpp"
#include "cuda/gpu.hpp"

namespace cityties {
namespace {

JobSeconds estimate_seconds(const SourceCosts& costs, const Plan& plan) {
  const bool counting = plan.job.ranking == Ranking::counting;
  const double cpu_ns = costs.cpu_ns + (counting ? 0.7 : 7.0);
  const double gpu_ns = costs.gpu_ns + (counting ? 0.01 : 0.2);
  return {.one_core = plan.pairs() * cpu_ns * 1e-9, .gpu = plan.pairs() * gpu_ns * 1e-9};
}

/// Everything that a ranker makes of some origins, as bits.
std::vector<std::uint64_t> trial(Ranker& ranker, const RankingJob& job, Range origins) {
  const bool is_matrix = job.value != GroupValue::pull;
  const std::size_t reach_size = origins.size() * job.limits.size();
  std::vector<std::uint64_t> bits(reach_size + job.bands.size() * job.zones());
  std::vector<double> matrix(is_matrix ? std::size_t{origins.size()} * job.zones() : 0);
  ranker.rank(origins, {.reach = bits.data(), .matrix = is_matrix ? matrix.data() : nullptr});
  ranker.drain_pull(std::span(bits).subspan(reach_size));
  std::ranges::transform(matrix, std::back_inserter(bits), same_bits<std::uint64_t, double>);
  return bits;
}

/// A few rows of the job itself meet the very kernel and settings that the rest will.
void check_against_cpu(Ranker& gpu, Ranker& cpu, const RankingJob& job) {
  constexpr std::uint32_t trial_rows = 8;
  const std::uint32_t first = job.zones() / 2;
  const Range origins{first, std::min(job.zones(), first + trial_rows)};
  if (trial(gpu, job, origins) != trial(cpu, job, origins)) {
    refuse_disagreement();
  }
}

}  // namespace

Backend open_backend(const Context& context, const TravelSource& source, const Plan& plan,
                     double other_bytes) {
  const RankingJob& job = plan.job;
  const SourceCosts costs = source.costs();
  const double job_bytes = (2.0 * sizeof(Heads) + sizeof(double)) * job.zones();
  const double shared_bytes = other_bytes + costs.bytes_held + job_bytes;
  const double thread_bytes =
      costs.bytes_per_reader + static_cast<double>(cpu::ranker_bytes_per_thread(job));
  require_memory(context, shared_bytes + thread_bytes, "This job");

  Context fitted = context;
  const double spare_bytes = static_cast<double>(memory_limit(context)) - shared_bytes;
  fitted.threads =
      static_cast<int>(std::clamp<double>(spare_bytes / thread_bytes, 1, thread_count(context)));
  fitted.memory_bytes = static_cast<std::size_t>(spare_bytes);

  auto on_cpu = cpu::make_ranker(job, [&source] { return source.reader(); }, fitted.threads);
  if (choose_device(fitted, estimate_seconds(costs, plan)) == Device::cpu) {
    return {.device = Device::cpu, .ranker = std::move(on_cpu)};
  }
  auto on_gpu = cuda::make_ranker(job, source.device_rows(fitted));
  if (context.device == Device::automatic) {
    check_against_cpu(*on_gpu, *on_cpu, job);
  }
  return {.device = Device::gpu, .ranker = std::move(on_gpu)};
}

}  // namespace cityties
