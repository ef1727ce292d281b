// Travel times with a row per pair, as r5r, r5py, OpenTimes and the accessibility package write.

#include <boost/unordered/unordered_flat_set.hpp>

#include <algorithm>
#include <atomic>
#include <limits>
#include <optional>

#include "core/parallel.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/formats/numbers.hpp"
#include "io/formats/table_folder.hpp"
#include "io/readers/pair_files.hpp"
#include "io/readers/roles.hpp"
#include "io/readers/time_units.hpp"

namespace cityties::io {
namespace {

/// travel_time and travel_time_p50 are in minutes wherever R5 is behind them.
bool is_r5_time(std::string_view name) {
  std::string plain = plain_name(name);
  plain.erase(plain.find_last_not_of("0123456789") + 1);
  return plain == "traveltime" || plain == "traveltimep";
}

/// 50 for travel_time_p50, and for an older r5r's travel_time_p050.
std::optional<double> percentile_in_name(std::string_view name) {
  const std::string plain = plain_name(name);
  const std::string digits = plain.substr(plain.find_last_not_of("0123456789") + 1);
  return is_r5_time(name) && !digits.empty() ? read_number(digits, DecimalMark::point)
                                             : std::nullopt;
}

/// Refuses a guessed column whose name suggests part of a trip, as wait_time does, or a minimum, as
/// time_min does beside time_max.
void require_whole_trip(const Columns& columns, std::size_t time, const Role& role) {
  const std::string& name = columns.name(time);
  const std::string plain = plain_name(name);
  const bool is_minimum =
      plain.ends_with("min") && std::ranges::any_of(columns.left(), [&](std::size_t other) {
        return plain_name(columns.name(other)) == plain.substr(0, plain.size() - 3) + "max";
      });
  if (is_minimum || has_word(name, "wait waiting headway delay dwell access egress transfer")) {
    refuse(
        "{}: column '{}' may not be the whole travel time. {}", columns.table().file().string(),
        name,
        role.option.empty() ? "Call the column that is 'time'." : "Name that with `time_column`.");
  }
}

Duration find_unit(Columns& columns, std::size_t time, const PairColumnOptions& options,
                   PairKind kind, UnusedOptions& unused) {
  if (const std::optional<Duration> stated = find_stated_unit(columns, time, options, unused)) {
    return *stated;
  }
  const std::string& name = columns.name(time);
  const bool is_matrix = kind == PairKind::matrix;
  const bool is_conveyal = columns.has(roles::percentile()) && plain_name(name) == "time";
  if (!options.unit && !(is_matrix && (is_conveyal || is_r5_time(name)))) {
    refuse("{}: the name of column '{}' does not give its unit. Add `{}` s, min or h{}.",
           columns.table().file().string(), name, options.unit_option,
           is_r5_time(name) ? "; OSMnx writes seconds" : "");
  }
  return options.unit.value_or(std::chrono::minutes(1));
}

/// The columns to scan: origin, destination, time, and Conveyal's percentile if it is there.
struct ScannedColumns {
  std::vector<std::size_t> columns;
  Duration unit;
  std::string description;
};

ScannedColumns find_scanned_columns(const Context& context, Table& table,
                                    const TimesFileOptions& options, UnusedOptions& unused) {
  Columns columns(table);
  const std::optional percentile = columns.find(roles::percentile());
  const LongColumns found =
      find_long_columns(context, columns, options.columns, PairKind::matrix, unused);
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
    if (reading_.strangers == Strangers::allow) {
      note_strangers(batch, 0, latest_.origins);
      note_strangers(batch, 1, latest_.destinations);
    }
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

  /// The ids that were passed over as no zones.
  boost::unordered_flat_set<std::string, TextHash, std::equal_to<>> strangers;

 private:
  struct Pairs {
    std::vector<std::uint32_t> origins;
    std::vector<std::uint32_t> destinations;
    std::vector<double> times;
  };

  void note_strangers(const Batch& batch, std::size_t column,
                      std::span<const std::uint32_t> positions) {
    std::string spare;
    for (std::size_t row = 0; row < positions.size(); ++row) {
      if (positions[row] == IdIndex::unknown) {
        strangers.insert(batch.view(column, row, spare));
      }
    }
  }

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

LongColumns find_long_columns(const Context& context, Columns& columns,
                              const PairColumnOptions& options, PairKind kind,
                              UnusedOptions& unused) {
  // A name that is given holds for each file that has it. Another file may have a usual name
  // instead, but not R5's for another percentile.
  const auto as_here = [&](Role role) {
    if (kind == PairKind::lines) {
      role.option.clear();
    }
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
    require_whole_trip(columns, time, time_role);
  }
  const Duration unit = find_unit(columns, time, options, kind, unused);
  check_unit_in_title(context, columns.table(), unit, options);
  return {ends, time, unit};
}

LongTables::LongTables(const PairReading& reading, const Input& input, std::unique_ptr<Table> first,
                       UnusedOptions& unused)
    : reading_(reading),
      context_(for_threads(reading.context)),
      input_(input),
      files_(first ? std::vector{input} : tables_in(context_, input.path())),
      first_(first ? std::move(first) : open(0)) {
  // Any warning is given when the file is read.
  const ScannedColumns scanned =
      find_scanned_columns({.accepted = context_.accepted}, *first_, reading.options, unused);
  unit_ = scanned.unit;
  percentile_ = percentile_in_name(first_->header()[scanned.columns[2]]);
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
    const ScannedColumns scanned = find_scanned_columns(context_, *table, reading_.options, unused);
    if (scanned.unit != unit_) {
      refuse("{} has its times in another unit than {}. Read them apart, or convert one.",
             files_[file].string(), files_.front().string());
    }
    if (const std::optional own = percentile_in_name(table->header()[scanned.columns[2]]);
        own && percentile_ && own != percentile_) {
      refuse("{} has its times at another percentile than {}. Give the same in all the files.",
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
  if (!percentile_ && percentile != PairBuffer::unset) {
    percentile_ = percentile.load();
  }
  std::vector<std::string> strangers;
  for (const PairBuffer& buffer : buffers) {
    std::ranges::copy(buffer.strangers, std::back_inserter(strangers));
  }
  reading_.check_passed_over(input_, strangers);
  return description_;
}

}  // namespace cityties::io
