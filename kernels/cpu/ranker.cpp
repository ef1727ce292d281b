#include "cpu/ranker.hpp"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "cpu/group_ranker.hpp"

namespace cityties::cpu {
namespace {

std::size_t received_size(const RankingJob& job) {
  return job.value == GroupValue::received ? job.bands.size() * job.zones() : 0;
}

class ThreadedRanker final : public Ranker {
 public:
  ThreadedRanker(const RankingJob& job, ReaderFactory make_reader, int threads)
      : job_(job), make_reader_(std::move(make_reader)), threads_(threads), workers_(threads) {}

  [[nodiscard]] Ranking ranking() const override { return job_.ranking; }

  void rank(Range origins, RowResults results) override {
    parallel_chunks(threads_, origins.size(), task_rows,
                    [&](std::uint32_t begin, std::uint32_t end, std::size_t thread) {
                      for (std::uint32_t row = begin; row < end;) {
                        const Range left{.begin = origins.begin + row, .end = origins.begin + end};
                        row += rank_group(worker(thread), left, skip_rows(results, row));
                      }
                    });
  }

  void drain_received(std::span<FixedTies> received) override {
    constexpr std::size_t chunk = 1 << 16;
    parallel_chunks(threads_, received_size(job_), chunk,
                    [&](std::size_t begin, std::size_t end, std::size_t /*thread*/) {
                      for (Worker& worker : workers_) {
                        for (std::size_t i = begin; worker.reader && i < end; ++i) {
                          received[i] += std::exchange(worker.received[i], 0);
                        }
                      }
                    });
  }

 private:
  struct Worker {
    std::unique_ptr<RowReader> reader;
    std::unique_ptr<GroupRanker> ranker;
    std::vector<FixedTies> received;
  };

  /// Returns a thread's workspace. The thread itself allocates it on first use, so that the memory
  /// is close to its core.
  Worker& worker(std::size_t thread) {
    Worker& worker = workers_[thread];
    if (!worker.reader) {
      worker.received.resize(received_size(job_) + tile_columns);
      worker.ranker = make_group_ranker(job_);
      worker.reader = make_reader_();
    }
    return worker;
  }

  [[nodiscard]] RowResults skip_rows(RowResults results, std::size_t rows) const {
    results.reach += rows * job_.limits.size();
    if (results.matrix != nullptr) {
      results.matrix += rows * job_.zones();
    }
    return results;
  }

  /// Ranks the first few of `origins` together, and returns how many. Such a group of rows has
  /// nothing to do with the groups of equal times in common/ranking.hpp.
  std::uint32_t rank_group(Worker& worker, Range origins, RowResults results) const {
    const RowRequest request = next_group(job_, origins);
    origins = request.origins;
    if (results.matrix != nullptr) {
      std::memset(results.matrix, blank_byte(job_.value),
                  sizeof(double) * origins.size() * job_.zones());
    }
    worker.ranker->rank(*worker.reader, request, results, worker.received.data());
    return origins.size();
  }

  const RankingJob& job_;
  ReaderFactory make_reader_;
  int threads_;
  std::vector<Worker> workers_;
};

}  // namespace

std::unique_ptr<Ranker> make_ranker(const RankingJob& job, ReaderFactory make_reader, int threads) {
  return std::make_unique<ThreadedRanker>(job, std::move(make_reader), threads);
}

std::size_t ranker_bytes_per_thread(const RankingJob& job) {
  const std::size_t received = received_size(job) * sizeof(FixedTies);
  if (job.ranking == Ranking::counting) {
    const auto bins = static_cast<std::size_t>(job.limits.back()) + 1;
    return received + group_rows * sizeof(std::uint16_t) * job.zones() +
           (group_rows + 2) * sizeof(FixedPeople) * bins;
  }
  constexpr std::size_t words_per_zone = 2 * group_rows + 4;  // see Sorter
  return received + words_per_zone * sizeof(std::uint64_t) * job.zones();
}

}  // namespace cityties::cpu
