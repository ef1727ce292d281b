#include "ties/pass.hpp"

#include <algorithm>
#include <chrono>
#include <vector>

#include "core/resources.hpp"

namespace cityties {
namespace {

using Clock = std::chrono::steady_clock;

/// Keeps the reach of one round within 8 MB.
std::uint32_t most_rows_per_round(const Plan& plan) {
  const std::size_t rows = std::max<std::size_t>((1 << 20) / plan.job.limits.size(), 64);
  return static_cast<std::uint32_t>(std::min<std::size_t>(rows, plan.job.zones()));
}

}  // namespace

double pass_bytes(const Plan& plan) {
  return static_cast<double>(sizeof(Heads) * most_rows_per_round(plan) * plan.job.limits.size());
}

void run_pass(const Context& context, const Plan& plan, Ranker& ranker, Tally& tally) {
  constexpr std::chrono::milliseconds short_round(300);
  const std::uint32_t zones = plan.job.zones();
  const std::uint32_t most_rows = most_rows_per_round(plan);
  std::uint32_t round_rows = std::min<std::uint32_t>(1024, most_rows);
  std::vector<Heads> reach;
  for (std::uint32_t done = 0; done < zones;) {
    report_progress(context, "Counting ties", 1.0 * done / zones);
    const Clock::time_point start = Clock::now();
    const Range origins{done, std::min(zones, done + round_rows)};
    reach.resize(origins.size() * plan.job.limits.size());
    ranker.rank(origins, {.reach = reach.data()});
    tally.add_rows(thread_count(context), origins, reach);
    done = origins.end;
    if (Clock::now() - start < short_round) {
      round_rows = std::min(4 * round_rows, most_rows);
    }
  }
  ranker.drain_pull(tally.pull());
  report_progress(context, "Counting ties", 1);
}

}  // namespace cityties
