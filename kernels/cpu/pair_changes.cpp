// Compares a base with a scenario on the CPU. A thread makes a few rows of each case once, ranks
// them in the same buffer, and compares them.

#include "cpu/pair_changes.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "cpu/group_ranker.hpp"
#include "cpu/ranker.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/pair_changes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cityties::cpu::HWY_NAMESPACE {
namespace {

constexpr std::uint32_t piece_columns = 512;
using Piece = std::array<double, piece_columns>;

/// Holds one case's times and probabilities for a group of origins. It is also a reader, so that
/// the ranker can use the times without making them again.
class RankedRows final : public RowReader {
 public:
  RankedRows(const RankingJob& job, std::unique_ptr<RowReader> source)
      : job_(job),
        source_(std::move(source)),
        ranker_(make_group_ranker(job)),
        times_(size_of(job.type) * group_rows * job.zones()),
        probabilities_(std::size_t{group_rows} * job.zones()) {}

  /// Makes and ranks the origins' rows. Probabilities out of reach keep stale values, which are
  /// never compared.
  void load(Range origins, Range city) {
    block_ = {.data = times_.data(), .stride = city.size(), .columns = city};
    read_whole_rows(*source_, job_.type, {.origins = origins, .destinations = city}, times_.data());
    std::array<FixedPeople, group_rows> reach{};
    ranker_->rank(*this, {origins, city, job_.limits.back()},
                  {.reach = reach.data(), .matrix = probabilities_.data()}, nullptr);
  }

  void read(const RowRequest& /*request*/, const BlockVisitor& visit) override { visit(block_); }

  void copy_times(std::uint32_t row, Range columns, Piece& piece) const {
    with_time_type(job_.type, [&]<class Time>(Time) {
      const Time* times = block_.row<Time>(row) + (columns.begin - block_.columns.begin);
      for (std::size_t i = 0, count = columns.size(); i < count; ++i) {
        piece[i] = time_or_infinity(times[i]);
      }
    });
  }

  [[nodiscard]] const double* probabilities(std::size_t row, std::uint32_t zone) const {
    return &probabilities_[row * job_.zones() + zone];
  }

 private:
  const RankingJob& job_;
  std::unique_ptr<RowReader> source_;
  std::unique_ptr<GroupRanker> ranker_;
  std::vector<std::byte> times_;
  std::vector<double> probabilities_;
  TimeBlock block_;
};

class Worker final : public PairComparer {
 public:
  Worker(const PairJob& job, std::unique_ptr<RowReader> base, std::unique_ptr<RowReader> scenario)
      : job_(job),
        base_(*job.base, std::move(base)),
        scenario_(*job.scenario, std::move(scenario)),
        row_sums_(job.budgets.size()) {}

  void compare(Range origins, std::span<std::uint64_t> sums) override {
    while (origins.size() > 0) {
      const auto [group, city, limit] = next_group(*job_.base, origins);
      base_.load(group, city);
      scenario_.load(group, city);
      for (std::uint32_t row = 0; row < group.size(); ++row) {
        for (Range columns{0, city.begin}; columns.end < city.end;) {
          columns = {columns.end, std::min(city.end, columns.end + piece_columns)};
          sums.back() += compare_piece(row, group.begin + row, columns);
        }
        add_row(job_.scenario->seekers[group.begin + row], sums);
      }
      origins.begin = group.end;
    }
  }

 private:
  /// The sums of one row. Neighbouring zones mostly add to the same slot, so they alternate between
  /// two copies of it, and need not wait for each other.
  struct RowSums {
    struct alignas(16) Slot {
      std::uint64_t zones;
      FixedPeople fixed_people;
    };
    std::array<std::array<Slot, 2>, change_slots + length_bins> slots{};
  };

  /// Adds to the row's sums, and returns the count of slower pairs.
  std::uint64_t compare_piece(std::uint32_t row, std::uint32_t origin, Range columns) {
    const std::size_t count = columns.size();
    Piece before;
    Piece after;
    base_.copy_times(row, columns, before);
    scenario_.copy_times(row, columns, after);
    const double* was_likely = base_.probabilities(row, columns.begin);
    const double* is_likely = scenario_.probabilities(row, columns.begin);

    std::array<FixedPeople, piece_columns> fixed_people;
    std::copy_n(&job_.scenario->fixed_people[columns.begin], count, fixed_people.begin());
    if (columns.contains(origin)) {
      fixed_people[origin - columns.begin] -= job_.scenario->selves[origin];
    }
    const auto& [x, y, z] = job_.points;
    const Point home{x[origin], y[origin], z[origin]};
    const Lengths lengths = job_.lengths;
    std::array<std::uint32_t, piece_columns> bins;
    for (std::size_t i = 0, zone = columns.begin; i < count; ++i, ++zone) {
      bins[i] = lengths.bin_of(home, {x[zone], y[zone], z[zone]});
    }

    std::array<std::uint32_t, piece_columns> slots;
    for (std::size_t budget = 0; budget < row_sums_.size(); ++budget) {
      const PairLimits limits = job_.budgets[budget];
      std::uint32_t least_change = unchanged;
      for (std::size_t i = 0; i < count; ++i) {
        const std::uint32_t change =
            change_of({before[i], was_likely[i]}, {after[i], is_likely[i]}, limits);
        least_change = std::min(least_change, change);
        slots[i] = (fixed_people[i] != 0 ? change : unchanged) * length_bins + bins[i];
      }
      for (std::size_t i = 0; least_change != unchanged && i < count; ++i) {
        RowSums::Slot& slot = row_sums_[budget].slots[slots[i]][i % 2];
        slot = {slot.zones + 1, slot.fixed_people + fixed_people[i]};
      }
    }

    std::uint64_t slower = 0;
    for (std::size_t i = 0; i < count; ++i) {
      slower += is_slower(before[i], after[i], job_.time_ratio) ? 1 : 0;
    }
    return slower;
  }

  void add_row(double seekers, std::span<std::uint64_t> sums) {
    for (std::size_t budget = 0; budget < row_sums_.size(); ++budget) {
      for (std::size_t slot = 0; seekers > 0 && slot < change_slots; ++slot) {
        const auto [even, odd] = row_sums_[budget].slots[slot];
        const std::size_t index = budget * change_slots + slot;
        sums[index] += even.zones + odd.zones;
        sums[job_.slots() + index] +=
            person_pairs(seekers, even.fixed_people + odd.fixed_people, job_.share_per_unit);
      }
      row_sums_[budget] = {};
    }
  }

  const PairJob& job_;
  RankedRows base_;
  RankedRows scenario_;
  std::vector<RowSums> row_sums_;
};

std::unique_ptr<PairComparer> make_worker(const PairJob& job, const ReaderFactory& base,
                                          const ReaderFactory& scenario) {
  return std::make_unique<Worker>(job, base(), scenario());
}

}  // namespace
}  // namespace cityties::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cityties::cpu {

HWY_EXPORT(make_worker);

namespace {

class ThreadedComparer final : public PairComparer {
 public:
  ThreadedComparer(const PairJob& job, ReaderFactory base, ReaderFactory scenario, int threads)
      : job_(job), base_(std::move(base)), scenario_(std::move(scenario)), workers_(threads) {}

  void compare(Range origins, std::span<std::uint64_t> sums) override {
    std::vector own_sums(workers_.size(), std::vector<std::uint64_t>(sums.size()));
    parallel_chunks(
        static_cast<int>(workers_.size()), origins.size(), task_rows,
        [&](std::uint32_t begin, std::uint32_t end, std::size_t thread) {
          if (!workers_[thread]) {
            workers_[thread] = HWY_DYNAMIC_DISPATCH(make_worker)(job_, base_, scenario_);
          }
          workers_[thread]->compare({origins.begin + begin, origins.begin + end}, own_sums[thread]);
        });
    for (const std::vector<std::uint64_t>& part : own_sums) {
      std::ranges::transform(part, sums, sums.begin(), std::plus{});
    }
  }

 private:
  const PairJob& job_;
  ReaderFactory base_;
  ReaderFactory scenario_;
  std::vector<std::unique_ptr<PairComparer>> workers_;
};

}  // namespace

std::unique_ptr<PairComparer> make_comparer(const PairJob& job, ReaderFactory base,
                                            ReaderFactory scenario, int threads) {
  return std::make_unique<ThreadedComparer>(job, std::move(base), std::move(scenario), threads);
}

std::size_t comparer_bytes_per_thread(const PairJob& job) {
  const std::size_t rows = 4 * sizeof(double) * group_rows * job.base->zones();
  return rows + 4 * sizeof(std::uint64_t) * job.words() + ranker_bytes_per_thread(*job.base) +
         ranker_bytes_per_thread(*job.scenario);
}

}  // namespace cityties::cpu
#endif
