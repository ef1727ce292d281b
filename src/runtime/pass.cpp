#include "runtime/pass.hpp"

#include <algorithm>
#include <array>
#include <chrono>

#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "runtime/checkpoint.hpp"

namespace cityties {
namespace {

using Clock = std::chrono::steady_clock;

class Alone final : public Cluster {
 public:
  [[nodiscard]] int size() const override { return 1; }
  [[nodiscard]] int rank() const override { return 0; }
  [[nodiscard]] int local_size() const override { return 1; }
  [[nodiscard]] int local_rank() const override { return 0; }
  void sum(std::span<std::uint64_t> /*words*/) override {}
};

/// Returns to every process the words that the first process gave.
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

/// Returns the rows of a round that this process works on.
Range part_of(Range round, const Cluster& cluster) {
  const auto boundary = [&](std::uint64_t rank) {
    return static_cast<std::uint32_t>(round.begin + round.size() * rank / cluster.size());
  };
  return {boundary(cluster.rank()), boundary(cluster.rank() + 1)};
}

}  // namespace

std::uint64_t Pass::fingerprint() const {
  Fingerprint fingerprint;
  fingerprint.add_all(version(), task);
  identify(fingerprint);
  return fingerprint.value();
}

std::filesystem::path run_pass(const Context& context, const Pass& pass) {
  Alone alone;
  Cluster& cluster = context.cluster != nullptr ? *context.cluster : alone;
  const bool leads = cluster.rank() == 0;
  if (cluster.size() > 1) {
    require_same_job(cluster, pass.fingerprint());
  }
  Checkpoint checkpoint(context, pass);
  const auto gather = [&] {
    pass.flush();
    cluster.sum(pass.sums);
  };

  constexpr std::chrono::milliseconds short_round(300);
  const std::uint64_t zones = pass.rows;
  const std::uint64_t most_rows = pass.most_rows_per_round;
  std::uint64_t rows_each = std::min<std::uint64_t>(1024, most_rows);
  std::uint64_t done = from_leader<1>(cluster, {leads ? checkpoint.resume() : 0})[0];
  while (done < zones) {
    report_progress(context, pass.task, static_cast<double>(done) / static_cast<double>(zones));
    const Clock::time_point start = Clock::now();
    const Range round{
        static_cast<std::uint32_t>(done),
        static_cast<std::uint32_t>(std::min(zones, done + rows_each * cluster.size()))};
    if (const Range origins = part_of(round, cluster); origins.size() > 0) {
      pass.add_rows(origins);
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
        std::ranges::fill(pass.sums, 0);  // the leader now holds this process's share
      }
    }
  }
  gather();
  report_progress(context, pass.task, 1);
  return checkpoint.file_used();
}

}  // namespace cityties
