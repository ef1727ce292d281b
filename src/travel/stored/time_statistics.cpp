#include "travel/stored/time_statistics.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"

namespace cityties {
namespace {

std::size_t count_of(const Numbers& values) {
  return std::visit([](auto typed) { return typed.size(); }, values);
}

/// Gathers statistics from the rows that one thread reads. Most are about the columns, which every
/// row adds to.
class alignas(64) RowScanner {
 public:
  RowScanner(std::uint32_t zones, std::span<const double> markers)
      : zones_(zones), markers_(markers), zero_stride_(std::max(1U, zones / 256)) {}

  /// Returns what the row shows about its own zone.
  ZoneTimes add(std::uint32_t origin, const SuppliedRow& row) {
    const cpu::TimeStatistics before = totals;
    cpu::add_to_statistics(row.values, markers_, totals);
    if (totals.any_negative && !negative_row) {
      negative_row = origin;
    }
    const cpu::TimeStatistics own = scan_own_time(origin, row);
    const std::uint64_t others = totals.present - before.present - own.present;
    const auto zeros = static_cast<std::uint32_t>(totals.zeros - before.zeros - own.zeros);
    // Once two origins have reached all others, every zone is known to be reached, and marking can
    // stop.
    if (others > 0 && full_rows_ < 2) {
      mark_destinations(origin, row);
      full_rows_ += others == zones_ - 1 ? 1 : 0;
    }
    if (zeros > 0 && origin % zero_stride_ == 0) {
      count_zeros(origin, row);
    }
    return {.to_others = others > 0, .to_itself = own.present > 0, .zeros_to_others = zeros};
  }

  void add_columns_to(std::span<ZoneTimes> by_zone) const {
    for (std::size_t zone = 0; zone < is_reached_.size(); ++zone) {
      by_zone[zone].from_others = by_zone[zone].from_others || is_reached_[zone] != 0;
    }
    for (std::size_t zone = 0; zone < zeros_.size(); ++zone) {
      by_zone[zone].zeros_from_others += zeros_[zone];
    }
  }

  cpu::TimeStatistics totals;
  std::optional<std::uint32_t> negative_row;

 private:
  [[nodiscard]] cpu::TimeStatistics scan_own_time(std::uint32_t origin,
                                                  const SuppliedRow& row) const {
    std::size_t position = origin;
    std::size_t count = 1;
    if (row.destinations) {
      const auto own = std::ranges::equal_range(*row.destinations, origin);
      position = own.begin() - row.destinations->begin();
      count = own.size();
    }
    cpu::TimeStatistics own;
    cpu::add_to_statistics(slice(row.values, position, count), markers_, own);
    return own;
  }

  void mark_destinations(std::uint32_t origin, const SuppliedRow& row) {
    is_reached_.resize(zones_);
    const std::uint8_t own_mark = is_reached_[origin];
    if (row.destinations) {
      std::vector<std::uint8_t> listed(row.destinations->size());
      cpu::mark_times(row.values, markers_, listed.data());
      for (std::size_t i = 0; i < listed.size(); ++i) {
        is_reached_[(*row.destinations)[i]] |= listed[i];
      }
    } else {
      cpu::mark_times(row.values, markers_, is_reached_.data());
    }
    is_reached_[origin] = own_mark;
  }

  void count_zeros(std::uint32_t origin, const SuppliedRow& row) {
    zeros_.resize(zones_);
    times_.resize(count_of(row.values));
    cpu::convert_times(row.values, markers_, TimeType::float64, 1, times_.data());
    for (std::size_t i = 0; i < times_.size(); ++i) {
      if (times_[i] == 0) {
        const std::size_t destination = row.destinations ? (*row.destinations)[i] : i;
        zeros_[destination] += destination != origin ? zero_stride_ : 0;
      }
    }
  }

  std::uint32_t zones_;
  std::span<const double> markers_;
  /// The zeros in each column are counted in a sample of the rows, which are this far apart.
  std::uint32_t zero_stride_;
  int full_rows_ = 0;
  /// These have an entry for each destination, and are empty until they are first needed.
  std::vector<std::uint8_t> is_reached_;
  std::vector<std::uint32_t> zeros_;
  std::vector<double> times_;
};

}  // namespace

PairError::PairError(std::uint32_t origin, std::uint32_t destination, const std::string& fault)
    : InputError(
          fmt::format("The pair from {} to {} (counting from 0) {}", origin, destination, fault)),
      origin(origin),
      destination(destination),
      fault(fault) {}

Numbers slice(const Numbers& values, std::size_t offset, std::size_t count) {
  return std::visit([&](auto typed) { return Numbers(typed.subspan(offset, count)); }, values);
}

SuppliedStatistics gather_statistics(const Context& context, std::uint32_t zones,
                                     std::span<const double> markers,
                                     const std::function<SuppliedRow(std::uint32_t)>& row_at) {
  constexpr std::size_t chunk_rows = 256;
  const int threads = thread_count(context);
  std::vector<RowScanner> scanners(threads, RowScanner(zones, markers));
  SuppliedStatistics statistics{.totals = {}, .by_zone = std::vector<ZoneTimes>(zones)};
  parallel_chunks(threads, zones, chunk_rows,
                  [&](std::uint32_t begin, std::uint32_t end, std::size_t thread) {
                    for (std::uint32_t origin = begin; origin < end; ++origin) {
                      statistics.by_zone[origin] = scanners[thread].add(origin, row_at(origin));
                    }
                    if (thread == 0) {
                      report_progress(context, "Checking times", 1.0 * begin / zones);
                    }
                  });
  for (const RowScanner& scanner : scanners) {
    statistics.totals.merge(scanner.totals);
    scanner.add_columns_to(statistics.by_zone);
    if (scanner.negative_row.value_or(zones) < statistics.negative_row.value_or(zones)) {
      statistics.negative_row = scanner.negative_row;
    }
  }
  return statistics;
}

TimeScale choose_scale(const cpu::TimeStatistics& statistics, Duration unit,
                       bool single_precision) {
  if (unit <= Duration::zero() || unit > max_duration) {
    refuse("The times have no unit. Say what a value of 1 stands for.");
  }
  // With more ticks than this, a time multiplied by the steps per unit might round to the wrong
  // tick.
  const double most_ticks = single_precision ? 0x1p22 : 0x1p30;
  const double ticks = std::round(statistics.largest * statistics.steps_per_unit);
  if (statistics.steps_per_unit == 0 || ticks > most_ticks) {
    return {.type = single_precision ? TimeType::float32 : TimeType::float64,
            .unit = unit,
            .largest = statistics.largest};
  }
  return {.type = ticks < no_way<std::uint16_t> ? TimeType::ticks16 : TimeType::ticks32,
          .unit = unit,
          .steps_per_unit = statistics.steps_per_unit,
          .largest = ticks};
}

void refuse_negative(std::uint32_t origin, std::uint32_t destination, double time) {
  throw PairError(origin, destination,
                  fmt::format("has the negative time {0}. If that means there is no way, add "
                              "`unreachable={0}`.",
                              time));
}

StoredTimes describe(const std::shared_ptr<const TravelSource>& source,
                     SuppliedStatistics statistics) {
  const std::uint64_t zones = source->zones();
  const std::uint64_t own_times = std::ranges::count_if(statistics.by_zone, &ZoneTimes::to_itself);
  const std::uint64_t between_zones = statistics.totals.present - own_times;
  if (between_zones > 0 && statistics.totals.largest == 0) {
    refuse("Every time is 0. Check that these are travel times, and that the router wrote them.");
  }
  const double minutes = source->scale().to_minutes(source->scale().largest);
  const std::chrono::duration<double, std::ratio<60>> largest(
      std::min(minutes, to_minutes(max_duration)));
  return {.times = TravelTimes(source),
          .pairs_present = statistics.totals.present,
          .pairs_missing = zones * (zones - 1) - between_zones,
          .own_times_missing = zones - own_times,
          .largest = std::chrono::round<Duration>(largest),
          .largest_value = statistics.totals.largest,
          .by_zone = std::move(statistics.by_zone)};
}

void default_own_time(TimeType type, std::uint32_t origin, Range destinations, void* row) {
  if (destinations.contains(origin)) {
    with_time_type(type, [&]<class Time>(Time) {
      Time& own = static_cast<Time*>(row)[origin - destinations.begin];
      own = own < no_way<Time> ? own : Time{0};
    });
  }
}

}  // namespace cityties
