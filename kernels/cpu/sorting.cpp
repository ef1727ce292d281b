// Ranks rows by sorting, for times that lie on no small grid. Two radix passes order a row by a
// 22-bit code of each time, which is 1.7 times as fast as vqsort on 64-bit keys with AVX2. The few
// destinations that share a code are then put in their exact order.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include "cpu/group_ranker.hpp"

namespace cityties::cpu {
namespace {

constexpr int digit_bits = 11;
constexpr std::uint32_t digit_values = 1 << digit_bits;

struct Entry {
  std::uint32_t code;
  std::uint32_t zone;
};

/// Returns a code that rises with the time. It is the exponent and 18 bits of the mantissa of the
/// nearest float.
std::uint32_t code_of(double time) {
  constexpr std::uint32_t without_sign = 0x7fff'ffff;  // so -0.0 is 0.0
  return (std::bit_cast<std::uint32_t>(static_cast<float>(time)) & without_sign) >> 5;
}

/// Sorts by code. Times less than 2^-16 of the largest, whose code is `top`, are treated as equal
/// here, so that 22 bits are enough.
void sort_by_code(std::span<Entry> entries, Entry* spare, std::uint32_t top) {
  const std::uint32_t bottom = top - std::min(top, digit_values * digit_values - 1);
  std::array<std::uint32_t, digit_values> low{};
  std::array<std::uint32_t, digit_values> high{};
  for (Entry& entry : entries) {
    const std::uint32_t code = std::max(entry.code, bottom) - bottom;
    entry.code = code;
    ++low[code % digit_values];
    ++high[code / digit_values];
  }
  std::exclusive_scan(low.begin(), low.end(), low.begin(), 0U);
  std::exclusive_scan(high.begin(), high.end(), high.begin(), 0U);
  for (const Entry entry : entries) {
    spare[low[entry.code % digit_values]++] = entry;
  }
  for (const Entry entry : std::span(spare, entries.size())) {
    entries[high[entry.code / digit_values]++] = entry;
  }
}

class Sorter final : public GroupRanker {
 public:
  explicit Sorter(const RankingJob& job)
      : job_(job), spare_(job.zones()), groups_(job.zones()), scratch_(job.zones() + 1) {
    for (Row& row : rows_) {
      row.times.resize(job.zones());
      row.entries.resize(job.zones());
    }
  }

  void rank(RowReader& reader, const RowRequest& request, RowResults results,
            FixedTies* received) override {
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
      sort(row);
      value_row(row, origin, results.reach + i * job_.limits.size());
      if (job_.value == GroupValue::received) {
        distribute_ties(row, origin, received);
      } else {
        write_entries(row, results.matrix + std::size_t{i} * job_.zones());
      }
    }
  }

 private:
  struct Row {
    /// The time to each destination.
    std::vector<double> times;
    /// The first `count` entries are the destinations in reach.
    std::vector<Entry> entries;
    std::uint32_t count = 0;

    [[nodiscard]] double time_at(std::uint32_t index) const { return times[entries[index].zone]; }

    [[nodiscard]] std::uint32_t count_within(double limit) const {
      return partition_point(count, [&](std::uint32_t i) { return time_at(i) <= limit; });
    }

    /// Returns the index of the first sorted entry that has the same time as this zone.
    [[nodiscard]] std::uint32_t group_of(std::uint32_t zone) const {
      return partition_point(count, [&](std::uint32_t i) { return time_at(i) < times[zone]; });
    }
  };

  template <class Time>
  void collect(const Time* times, Range columns, Row& row) const {
    const auto limit = static_cast<Time>(job_.limits.back());
    std::copy_n(times, columns.size(), &row.times[columns.begin]);
    Entry* next = row.entries.data() + row.count;
    for (std::uint32_t zone = columns.begin; zone < columns.end; ++zone) {
      const Time time = *times++;
      *next = {.code = code_of(time), .zone = zone};
      next += time <= limit ? 1 : 0;
    }
    row.count = static_cast<std::uint32_t>(next - row.entries.data());
  }

  /// Sorts the row's entries by time, and lists the runs of equal times.
  void sort(Row& row) {
    const std::span entries(row.entries.data(), row.count);
    sort_by_code(entries, spare_.data(), code_of(job_.limits.back()));
    const auto time_of = [&](Entry entry) { return row.times[entry.zone]; };
    equal_runs_.clear();
    for (auto run = entries.begin();
         (run = std::ranges::adjacent_find(run, entries.end(), {}, &Entry::code)) !=
         entries.end();) {
      const auto end =
          std::find_if(run, entries.end(), [&](Entry entry) { return entry.code != run->code; });
      if (!std::ranges::is_sorted(run, end, {}, time_of)) {
        std::ranges::sort(run, end, {}, time_of);
      }
      while (run != end) {
        const auto later =
            std::find_if(run, end, [&](Entry entry) { return time_of(entry) != time_of(*run); });
        if (later - run > 1) {
          equal_runs_.push_back({static_cast<std::uint32_t>(run - entries.begin()),
                                 static_cast<std::uint32_t>(later - entries.begin())});
        }
        run = later;
      }
    }
  }

  /// Writes the row's reach, and leaves each entry's value in groups_. The first entry of a run of
  /// equal times holds the people of the whole run, so the others count as empty groups.
  void value_row(const Row& row, std::uint32_t origin, FixedPeople* reach) {
    const auto groups = groups_.begin();
    std::ranges::transform(std::span(row.entries.data(), row.count), groups,
                           [fixed_people = job_.fixed_people.data()](Entry entry) {
                             return fixed_people[entry.zone];
                           });
    for (const Range run : equal_runs_) {
      for (std::uint32_t i = run.begin + 1; i < run.end; ++i) {
        groups[run.begin] += std::exchange(groups[i], 0);
      }
    }
    if (row.times[origin] <= job_.limits.back()) {
      groups[row.group_of(origin)] -= job_.selves[origin];
    }

    FixedPeople running = 0;
    std::uint32_t begin = 0;
    for (const double limit : job_.limits) {
      const std::uint32_t end = row.count_within(limit);
      running = std::reduce(groups + begin, groups + end, running);
      *reach++ = running;
      begin = end;
    }

    const std::uint32_t valued = job_.bands.empty() ? 0 : row.count_within(job_.bands.back());
    value_groups(job_, origin, {groups, valued}, scratch_.data());
    for (const Range run : equal_runs_) {
      std::fill(groups + run.begin + 1, groups + run.end, groups[run.begin]);
    }
  }

  void distribute_ties(const Row& row, std::uint32_t origin, FixedTies* received) const {
    const Entry* entries = row.entries.data();
    const FixedTies* values = groups_.data();
    const std::uint32_t own =
        row.times[origin] <= job_.limits.back() ? row.group_of(origin) : row.count;
    Range band;
    for (const double limit : job_.bands) {
      band = {.begin = band.end, .end = row.count_within(limit)};
      for (std::uint32_t i = band.begin; i < band.end; ++i) {
        received[entries[i].zone] += values[i];
      }
      if (band.contains(own)) {
        received[origin] -=
            received_from_self(values[own], job_.selves[origin], job_.fixed_people[origin]);
      }
      received += job_.zones();
    }
  }

  void write_entries(const Row& row, double* matrix_row) const {
    for (std::uint32_t i = 0; i < row.count; ++i) {
      matrix_row[row.entries[i].zone] = std::bit_cast<double>(groups_[i]);
    }
  }

  const RankingJob& job_;
  std::array<Row, group_rows> rows_;
  std::vector<Entry> spare_;
  std::vector<Range> equal_runs_;
  /// For each sorted entry, this holds its people and later its value.
  std::vector<std::uint64_t> groups_;
  std::vector<double> scratch_;
};

}  // namespace

std::unique_ptr<GroupRanker> make_sorter(const RankingJob& job) {
  return std::make_unique<Sorter>(job);
}

}  // namespace cityties::cpu
