// Travel times with a row per pair, as r5r, r5py, OpenTimes and the accessibility package write.

#include <algorithm>
#include <atomic>
#include <limits>
#include <optional>

#include "core/parallel.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/formats/table_folder.hpp"
#include "io/readers/pair_files.hpp"
#include "io/readers/roles.hpp"

namespace cityties::io {
namespace {

/// travel_time and travel_time_p50 are in minutes wherever R5 is behind them.
bool is_r5_time(std::string_view name) {
  std::string plain = plain_name(name);
  plain.erase(plain.find_last_not_of("0123456789") + 1);
  return plain == "traveltime" || plain == "traveltimep";
}

/// The column that the names choose may yet be a part of a trip, or the least of several.
void require_whole_trip(const Columns& columns, std::size_t time) {
  const std::string& name = columns.name(time);
  const std::string plain = plain_name(name);
  const bool is_minimum =
      plain.ends_with("min") && std::ranges::any_of(columns.left(), [&](std::size_t other) {
        return plain_name(columns.name(other)) == plain.substr(0, plain.size() - 3) + "max";
      });
  if (is_minimum || has_word(name, "wait waiting headway delay dwell access egress transfer")) {
    refuse("{}: column '{}' may not be the whole travel time. Name that with `time_column`.",
           columns.table().file().string(), name);
  }
}

Duration find_unit(const Input& file, const std::string& name, bool is_in_minutes_as_a_rule,
                   const PairColumnOptions& options, UnusedOptions& unused) {
  const std::optional<Duration> named = unit_in_name(name);
  if (named && options.unit && *named != *options.unit) {
    unused.add(options.unit_option,
               fmt::format("{}: the name of column '{}' gives another unit than `{}`.",
                           file.string(), name, options.unit_option));
  }
  if (!named && !options.unit && !is_in_minutes_as_a_rule) {
    refuse("{}: the name of column '{}' does not give its unit. Add `{}` s, min or h{}.",
           file.string(), name, options.unit_option,
           is_r5_time(name) ? "; OSMnx writes seconds" : "");
  }
  return named.value_or(options.unit.value_or(std::chrono::minutes(1)));
}

/// The columns to scan: origin, destination, time, and Conveyal's percentile if it is there.
struct ScannedColumns {
  std::vector<std::size_t> columns;
  Duration unit;
  std::string description;
};

ScannedColumns find_scanned_columns(Table& table, const TimesFileOptions& options,
                                    UnusedOptions& unused) {
  Columns columns(table);
  const std::optional percentile = columns.find(roles::percentile());
  const LongColumns found = find_long_columns(columns, options.columns, UsualUnit::minutes, unused);
  ScannedColumns scanned{
      {found.ends[0], found.ends[1], found.time}, found.unit, columns.describe()};
  if (percentile) {
    scanned.columns.push_back(*percentile);
  } else if (options.percentile) {
    unused.add("percentile", fmt::format("{} has no column 'percentile'; one such as "
                                         "travel_time_p50 is chosen with `time_column`.",
                                         table.file().string()));
  }
  return scanned;
}

/// One thread's pairs, held until there are enough to be worth grouping by origin.
class PairBuffer {
 public:
  static constexpr double unset = -1;

  /// All threads share the `percentile` that is kept: the one asked for, or the first that is met.
  PairBuffer(const PairReading& reading, std::atomic<double>& percentile, PairTable& pairs)
      : reading_(reading), percentile_(percentile), pairs_(pairs) {}

  void add(const Batch& batch, bool has_percentiles) {
    constexpr std::size_t enough = 100'000;
    batch.positions(0, reading_.zones, latest_.origins, reading_.strangers);
    batch.positions(1, reading_.zones, latest_.destinations, reading_.strangers);
    batch.numbers(2, latest_.times);
    reading_.clear_markers(latest_.times);
    if (has_percentiles) {
      keep_one_percentile(batch);
    } else if (reading_.strangers == Strangers::allow) {
      kept_ = indices_below(batch.size());
    }
    const auto negative = std::ranges::find_if(latest_.times, [](double time) { return time < 0; });
    if (negative != latest_.times.end()) {
      refuse("{0}: the time {1} is negative. If that means there is no way, add `unreachable={1}`.",
             batch.describe_cell(2, negative - latest_.times.begin()), *negative);
    }
    if (has_percentiles || reading_.strangers == Strangers::allow) {
      std::erase_if(kept_, [&](std::size_t row) {
        return std::max(latest_.origins[row], latest_.destinations[row]) == IdIndex::unknown;
      });
      latest_ = {pick(latest_.origins, kept_), pick(latest_.destinations, kept_),
                 pick(latest_.times, kept_)};
    }
    if (batch.size() >= enough) {
      pairs_.add(latest_.origins, latest_.destinations, latest_.times);
      return;
    }
    const auto append = [](auto& to, const auto& from) {
      to.insert(to.end(), from.begin(), from.end());
    };
    append(held_.origins, latest_.origins);
    append(held_.destinations, latest_.destinations);
    append(held_.times, latest_.times);
    if (held_.times.size() >= enough) {
      flush();
    }
  }

  void flush() {
    pairs_.add(held_.origins, held_.destinations, held_.times);
    held_.origins.clear();
    held_.destinations.clear();
    held_.times.clear();
  }

 private:
  struct Pairs {
    std::vector<std::uint32_t> origins;
    std::vector<std::uint32_t> destinations;
    std::vector<double> times;
  };

  /// Conveyal writes -1 where there is no way.
  void keep_one_percentile(const Batch& batch) {
    std::vector<double> percentiles;
    batch.numbers(3, percentiles);
    std::ranges::replace(latest_.times, -1, std::numeric_limits<double>::infinity());
    kept_.clear();
    for (std::uint32_t row = 0; row < batch.size(); ++row) {
      double chosen = unset;
      if (percentile_.compare_exchange_strong(chosen, percentiles[row]) ||
          chosen == percentiles[row]) {
        kept_.push_back(row);
      } else if (!reading_.options.percentile) {
        refuse("{}: there are times at percentiles {} and {}. Choose one with `percentile`.",
               batch.describe_cell(3, row), chosen, percentiles[row]);
      }
    }
  }

  const PairReading& reading_;
  std::atomic<double>& percentile_;
  std::vector<std::uint32_t> kept_;
  PairTable& pairs_;
  Pairs latest_;
  Pairs held_;
};

}  // namespace

TableOptions long_table_options(const PairColumnOptions& options) {
  const auto [origin, destination] =
      roles::origin_and_destination(options.origin_column, options.destination_column);
  return options_for({origin, destination}, options.decimal_mark);
}

LongColumns find_long_columns(Columns& columns, const PairColumnOptions& options, UsualUnit usual,
                              UnusedOptions& unused) {
  // A name that is given holds for each file that has it. Another file may have a usual name
  // instead, but not R5's for another percentile.
  const auto as_here = [&](Role role) {
    Role usual = role;
    usual.given.clear();
    const std::vector<std::size_t> found = columns.matches(usual);
    const bool has_usual_name =
        found.size() == 1 && !(has_word(role.given, "p") && has_word(columns.name(found[0]), "p"));
    if (!unused.are_shared || columns.has(role) || !has_usual_name) {
      return role;
    }
    unused.names.push_back(role.option);
    return usual;
  };
  const auto [origin, destination] =
      roles::origin_and_destination(options.origin_column, options.destination_column);
  const Ends ends = columns.require(EndRoles{as_here(origin), as_here(destination)});
  const Role time_role = as_here(roles::travel_time(options.time_column));
  const std::size_t time = columns.require(time_role);
  if (time_role.given.empty()) {
    require_whole_trip(columns, time);
  }
  const std::string& name = columns.name(time);
  const bool is_conveyal = columns.has(roles::percentile()) && plain_name(name) == "time";
  const bool is_in_minutes = usual == UsualUnit::minutes && (is_conveyal || is_r5_time(name));
  return {ends, time, find_unit(columns.table().file(), name, is_in_minutes, options, unused)};
}

LongTables::LongTables(const PairReading& reading, const Input& input, std::unique_ptr<Table> first,
                       UnusedOptions& unused)
    : reading_(reading),
      context_(for_threads(reading.context)),
      input_(input),
      files_(first ? std::vector{input} : tables_in(context_, input.path())),
      first_(first ? std::move(first) : open(0)) {
  const ScannedColumns scanned = find_scanned_columns(*first_, reading.options, unused);
  unit_ = scanned.unit;
  description_ = (files_.size() > 1 ? fmt::format("{} files, with ", files_.size()) : "") +
                 scanned.description;
}

std::unique_ptr<Table> LongTables::open(std::size_t file) const {
  return with_partition_columns(
      open_table(context_, files_[file], long_table_options(reading_.options.columns)),
      input_.path());
}

std::string LongTables::read(PairTable& pairs) {
  // Many files are shared among the threads; a few are each read by all of them.
  const int threads = thread_count(context_);
  const bool share_files = files_.size() >= 2 * static_cast<std::size_t>(threads);
  std::atomic<double> percentile = reading_.options.percentile.value_or(PairBuffer::unset);
  std::vector<PairBuffer> buffers(threads, PairBuffer(reading_, percentile, pairs));
  parallel_for(share_files ? threads : 1, files_.size(), [&](std::size_t file, std::size_t owner) {
    const std::unique_ptr<Table> table = file == 0 ? std::move(first_) : open(file);
    UnusedOptions unused{reading_.options.shared_with_other_files};
    const ScannedColumns scanned = find_scanned_columns(*table, reading_.options, unused);
    if (scanned.unit != unit_) {
      refuse("{} has its times in another unit than {}. Read them apart, or convert one.",
             files_[file].string(), files_.front().string());
    }
    const auto add = [&](const Batch& batch, std::size_t thread) {
      buffers[owner + thread].add(batch, scanned.columns.size() > 3);
    };
    const auto progress = [&](double share) {
      if (owner == 0) {
        report_progress(context_, "Reading times",
                        (static_cast<double>(file) + share) / static_cast<double>(files_.size()));
      }
    };
    table->scan({.columns = scanned.columns,
                 .threads = share_files ? 1 : threads,
                 .visit = add,
                 .progress = progress});
  });
  std::ranges::for_each(buffers, &PairBuffer::flush);
  return description_;
}

}  // namespace cityties::io
