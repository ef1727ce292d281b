// Ranking by sorting, for times on no small grid. Each destination in reach becomes one 64-bit key:
// its time as a double, with the lowest bits replaced by its number. vqsort orders the keys, and
// the rare times that differ only in those bits are then put in their exact order.

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <numeric>
#include <vector>

#include "cpu/group_ranker.hpp"

namespace cityties::cpu {
namespace {

class Sorter final : public GroupRanker {
 public:
  explicit Sorter(const RankingJob& job)
      : job_(job),
        zone_mask_(std::bit_ceil(std::uint64_t{job.zones()}) - 1),
        group_starts_(job.zones() + 1),
        groups_(job.zones()),
        scratch_(job.zones() + 1) {
    for (Row& row : rows_) {
      row.times.resize(job.zones());
      row.keys.resize(job.zones());
    }
  }

  void rank(RowReader& reader, const RowRequest& request, RowResults results, Pull* pull) override {
    const Range origins = request.origins;
    for (std::uint32_t i = 0; i < origins.size(); ++i) {
      rows_[i].count = 0;
      rows_[i].times[origins.begin + i] = no_way<double>;
    }
    reader.read(request, [&](const TimeBlock& block) {
      with_time_type(job_.type, [&]<class Time>(Time) {
        for (std::uint32_t i = 0; i < origins.size(); ++i) {
          collect(block.row<Time>(i), block.columns, rows_[i]);
        }
      });
    });
    for (std::uint32_t i = 0; i < origins.size(); ++i) {
      Row& row = rows_[i];
      const std::uint32_t origin = origins.begin + i;
      hwy::VQSort(row.keys.data(), row.count, hwy::SortAscending());
      form_groups(row);
      value_row(row, origin, results.reach + i * job_.limits.size());
      if (job_.value == GroupValue::pull) {
        spread_pull(row, origin, pull);
      } else {
        write_entries(row, results.matrix + std::size_t{i} * job_.zones());
      }
    }
  }

 private:
  struct Row {
    /// [destination]
    std::vector<double> times;
    std::vector<std::uint64_t> keys;
    std::uint32_t count = 0;
  };

  [[nodiscard]] std::size_t zone_of(std::uint64_t key) const { return key & zone_mask_; }

  template <class Time>
  void collect(const Time* times, Range columns, Row& row) const {
    const double limit = job_.limits.back();
    const std::uint64_t time_mask = ~zone_mask_ & (~std::uint64_t{0} >> 1);  // -0.0 sorts as 0.0
    double* exact = row.times.data();
    std::uint64_t* keys = row.keys.data();
    std::size_t count = row.count;
    for (std::uint32_t zone = columns.begin; zone < columns.end; ++zone) {
      const double time = times[zone - columns.begin];
      exact[zone] = time;
      keys[count] = (std::bit_cast<std::uint64_t>(time) & time_mask) | zone;
      count += time <= limit ? 1 : 0;
    }
    row.count = static_cast<std::uint32_t>(count);
  }

  /// Finds the runs of equal times among the sorted keys, and the heads in each.
  void form_groups(Row& row) {
    const auto time_of = [&](std::uint64_t key) { return row.times[zone_of(key)]; };
    const std::uint64_t mask = zone_mask_;
    const Heads* heads = job_.heads.data();
    std::uint64_t* keys = row.keys.data();
    std::uint32_t count = 0;
    for (std::uint32_t begin = 0, size = row.count; begin < size;) {
      std::uint32_t end = begin + 1;
      while (end < size && (keys[end] ^ keys[begin]) <= mask) {
        ++end;
      }
      if (end - begin > 1 && !std::ranges::is_sorted(keys + begin, keys + end, {}, time_of)) {
        std::ranges::sort(keys + begin, keys + end, {}, time_of);
      }
      group_starts_[count] = begin;
      groups_[count++] = heads[keys[begin] & mask];
      for (++begin; begin < end; ++begin) {
        if (time_of(keys[begin]) != time_of(keys[begin - 1])) {
          group_starts_[count] = begin;
          groups_[count++] = 0;
        }
        groups_[count - 1] += heads[keys[begin] & mask];
      }
    }
    group_starts_[count] = row.count;
    group_count_ = count;
  }

  [[nodiscard]] std::uint32_t groups_within(const Row& row, double limit) const {
    return partition_point(group_count_, [&](std::uint32_t group) {
      return row.times[zone_of(row.keys[group_starts_[group]])] <= limit;
    });
  }

  /// Reads the row's reach off its groups, then replaces their heads with values.
  void value_row(const Row& row, std::uint32_t origin, Heads* reach) {
    if (row.times[origin] <= job_.limits.back()) {
      groups_[groups_within(row, row.times[origin]) - 1] -= job_.selves[origin];
    }
    Heads running = 0;
    std::uint32_t begin = 0;
    for (const double limit : job_.limits) {
      const std::uint32_t end = groups_within(row, limit);
      running = std::reduce(groups_.begin() + begin, groups_.begin() + end, running);
      *reach++ = running;
      begin = end;
    }
    const std::uint32_t valued = job_.bands.empty() ? 0 : groups_within(row, job_.bands.back());
    value_groups(job_, origin, {groups_.data(), valued}, scratch_.data());
  }

  /// Calls visit(destination, value) for each member of the groups.
  template <class Visit>
  void for_each_member(const Row& row, Range groups, const Visit& visit) const {
    const std::uint64_t mask = zone_mask_;
    const std::uint32_t* starts = group_starts_.data();
    std::uint32_t group = groups.begin;
    for (std::uint32_t i = starts[group], end = starts[groups.end]; i < end; ++i) {
      visit(row.keys[i] & mask, groups_[group]);
      group += i + 1 == starts[group + 1] ? 1 : 0;
    }
  }

  void spread_pull(const Row& row, std::uint32_t origin, Pull* pull) const {
    const double own_time = row.times[origin];
    const bool own_in_reach = own_time <= job_.limits.back();
    const std::uint32_t own_group = own_in_reach ? groups_within(row, own_time) - 1 : group_count_;
    Range groups;
    for (const double band : job_.bands) {
      groups = {.begin = groups.end, .end = groups_within(row, band)};
      for_each_member(row, groups, [&](std::size_t zone, Pull value) { pull[zone] += value; });
      if (groups.contains(own_group)) {
        pull[origin] -= pull_on_self(groups_[own_group], job_.selves[origin], job_.heads[origin]);
      }
      pull += job_.zones();
    }
  }

  void write_entries(const Row& row, double* entries) const {
    for_each_member(row, {.begin = 0, .end = groups_within(row, job_.bands.back())},
                    [&](std::size_t zone, std::uint64_t value) {
                      entries[zone] = std::bit_cast<double>(value);
                    });
  }

  const RankingJob& job_;
  std::uint64_t zone_mask_;
  std::array<Row, group_rows> rows_;
  std::uint32_t group_count_ = 0;
  /// [group]: the index of its first key.
  std::vector<std::uint32_t> group_starts_;
  /// [group]: heads, then values.
  std::vector<std::uint64_t> groups_;
  std::vector<double> scratch_;
};

}  // namespace

std::unique_ptr<GroupRanker> make_sorter(const RankingJob& job) {
  return std::make_unique<Sorter>(job);
}

}  // namespace cityties::cpu
