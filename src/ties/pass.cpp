#include "ties/pass.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <vector>

#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "ties/checkpoint.hpp"

namespace cityties {
namespace {

using Clock = std::chrono::steady_clock;

/// Keeps the reach of one process's round within 8 MB, unless that would leave a GPU half idle.
std::uint32_t most_rows_per_round(const Plan& plan) {
  const std::size_t limits = plan.job.limits.size();
  const std::size_t rows = std::max<std::size_t>((1 << 20) / limits, limits < 2048 ? 4096 : 64);
  return static_cast<std::uint32_t>(std::min<std::size_t>(rows, plan.job.zones()));
}

class Alone final : public Cluster {
 public:
  [[nodiscard]] int size() const override { return 1; }
  [[nodiscard]] int rank() const override { return 0; }
  [[nodiscard]] int local_size() const override { return 1; }
  [[nodiscard]] int local_rank() const override { return 0; }
  void sum(std::span<std::uint64_t> /*words*/) override {}
};

/// What the first process says, heard by all.
template <std::size_t Count>
std::array<std::uint64_t, Count> from_leader(Cluster& cluster,
                                             std::array<std::uint64_t, Count> words) {
  if (cluster.rank() != 0) {
    words.fill(0);
  }
  cluster.sum(words);
  return words;
}

void require_same_job(Cluster& cluster, std::uint64_t job) {
  std::array<std::uint64_t, 1> differing{from_leader<1>(cluster, {job})[0] != job};
  cluster.sum(differing);
  if (differing[0] != 0) {
    refuse("{} of the {} processes read other input than the first. Give them all the same files.",
           differing[0], cluster.size());
  }
}

/// This process's part of a round.
Range part_of(Range round, const Cluster& cluster) {
  const auto boundary = [&](std::uint64_t rank) {
    return static_cast<std::uint32_t>(round.begin + round.size() * rank / cluster.size());
  };
  return {boundary(cluster.rank()), boundary(cluster.rank() + 1)};
}

}  // namespace

double pass_bytes(const Plan& plan) {
  return static_cast<double>(sizeof(Heads) * most_rows_per_round(plan) * plan.job.limits.size());
}

std::filesystem::path run_pass(const Context& context, const Plan& plan, const TravelSource& source,
                               Ranker& ranker, Tally& tally) {
  Alone alone;
  Cluster& cluster = context.cluster != nullptr ? *context.cluster : alone;
  const bool leads = cluster.rank() == 0;
  if (cluster.size() > 1) {
    require_same_job(cluster, identify_job(plan, source));
  }
  Checkpoint checkpoint(context, plan, source, tally.words());
  const auto gather = [&] {
    ranker.drain_pull(tally.pull());
    cluster.sum(tally.words());
  };

  constexpr std::chrono::milliseconds short_round(300);
  const std::uint64_t zones = plan.job.zones();
  const std::uint64_t most_rows = most_rows_per_round(plan);
  std::uint64_t rows_each = std::min<std::uint64_t>(1024, most_rows);
  std::uint64_t done = from_leader<1>(cluster, {leads ? checkpoint.resume() : 0})[0];
  std::vector<Heads> reach;
  while (done < zones) {
    report_progress(context, "Counting ties",
                    static_cast<double>(done) / static_cast<double>(zones));
    const Clock::time_point start = Clock::now();
    const Range round{
        static_cast<std::uint32_t>(done),
        static_cast<std::uint32_t>(std::min(zones, done + rows_each * cluster.size()))};
    if (const Range origins = part_of(round, cluster); origins.size() > 0) {
      reach.resize(origins.size() * plan.job.limits.size());
      ranker.rank(origins, {.reach = reach.data()});
      tally.add_rows(thread_count(context), origins, reach);
    }
    done = round.end;

    const auto [was_short, is_due] =
        from_leader<2>(cluster, {Clock::now() - start < short_round, checkpoint.is_due()});
    rows_each = std::min(was_short != 0 ? 4 * rows_each : rows_each, most_rows);
    if (is_due != 0 && done < zones) {
      gather();
      if (leads) {
        checkpoint.save(round.end);
      } else {
        std::ranges::fill(tally.words(), 0);  // the leader now holds this process's share
      }
    }
  }
  gather();
  report_progress(context, "Counting ties", 1);
  return checkpoint.file_used();
}

}  // namespace cityties
