// Travel times with a row per pair, as r5r, r5py, OpenTimes and the accessibility package write.

#include <algorithm>
#include <atomic>
#include <limits>
#include <optional>

#include "core/parallel.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/text.hpp"
#include "core/vectors.hpp"
#include "io/columns.hpp"
#include "io/pair_files.hpp"

namespace cityties::io {
namespace {

namespace fs = std::filesystem;

WantedColumn wanted_origin(const PairColumnOptions& options) {
  return {.meaning = "origin",
          .usual_names = {"from_id", "origin_id", "origin", "from", "source", "u"},
          .option = "--origin-column",
          .given_name = options.origin_column};
}

WantedColumn wanted_destination(const PairColumnOptions& options) {
  return {.meaning = "destination",
          .usual_names = {"to_id", "destination_id", "destination", "to", "target", "v"},
          .option = "--destination-column",
          .given_name = options.destination_column};
}

/// travel_time and travel_time_p50 are in minutes wherever R5 is behind them.
bool is_r5_time(std::string_view name) {
  std::string plain = plain_name(name);
  plain.erase(plain.find_last_not_of("0123456789") + 1);
  return plain == "traveltime" || plain == "traveltimep";
}

bool looks_like_time(std::string_view name) {
  const std::string plain = plain_name(name);
  return is_r5_time(name) || plain == "time" || plain == "duration" || unit_in_name(name);
}

std::size_t find_time_column(const Table& table, const PairColumnOptions& options,
                             std::span<const std::size_t> id_columns) {
  const WantedColumn wanted{.meaning = "time",
                            .usual_names = {"travel_time"},
                            .option = "--time-column",
                            .given_name = options.time_column};
  if (!options.time_column.empty()) {
    return require_column(table, wanted);
  }
  std::vector<std::size_t> others;
  std::vector<std::string> times;
  std::size_t last_time = 0;
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    const std::string& name = table.header()[column];
    if (!name.empty() && std::ranges::count(id_columns, column) == 0) {
      others.push_back(column);
      if (looks_like_time(name)) {
        times.push_back(name);
        last_time = column;
      }
    }
  }
  if (times.size() > 1) {
    refuse("{} has several columns of times: {}. Choose one with --time-column.",
           table.file().string(), quote_some(times, 8));
  }
  if (times.size() == 1) {
    return last_time;
  }
  return others.size() == 1 ? others.front() : require_column(table, wanted);
}

Duration find_unit(const Table& table, const std::string& name, const PairColumnOptions& options,
                   UsualUnit usual) {
  const std::optional<Duration> named = unit_in_name(name);
  if (named && options.unit && *named != *options.unit) {
    refuse(
        "{}: the name of column '{}' gives another unit than {}. Drop the option, or rename the "
        "column.",
        table.file().string(), name, options.unit_option);
  }
  if (!named && !options.unit && !(usual == UsualUnit::minutes && is_r5_time(name))) {
    refuse("{}: the name of column '{}' does not give its unit. Add {} s, min or h{}.",
           table.file().string(), name, options.unit_option,
           is_r5_time(name) ? "; OSMnx writes seconds" : "");
  }
  return options.unit.value_or(named.value_or(std::chrono::minutes(1)));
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
    batch.positions(0, reading_.zones, latest_.origins);
    batch.positions(1, reading_.zones, latest_.destinations);
    batch.numbers(2, latest_.times);
    reading_.clear_markers(latest_.times);
    if (has_percentiles) {
      keep_one_percentile(batch);
    }
    const auto negative = std::ranges::find_if(latest_.times, [](double time) { return time < 0; });
    if (negative != latest_.times.end()) {
      refuse("{0}: the time {1} is negative. If that means there is no way, add --unreachable={1}.",
             batch.place(2, negative - latest_.times.begin()), *negative);
    }
    if (has_percentiles) {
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
  struct Columns {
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
        refuse("{}: there are times at percentiles {} and {}. Choose one with --percentile.",
               batch.place(3, row), chosen, percentiles[row]);
      }
    }
  }

  const PairReading& reading_;
  std::atomic<double>& percentile_;
  std::vector<std::uint32_t> kept_;
  PairTable& pairs_;
  Columns latest_;
  Columns held_;
};

}  // namespace

void PairReading::clear_markers(std::span<double> times) const {
  const auto clear = [&](double marker) {
    for (double& time : times) {
      time = time == marker ? std::numeric_limits<double>::infinity() : time;
    }
  };
  clear(std::numeric_limits<std::int32_t>::max());  // R5's mark
  clear(4'294'967.295);                             // pandana's
  std::ranges::for_each(options.unreachable, clear);
}

TableHints long_table_hints(const PairColumnOptions& options) {
  return hints_for({wanted_origin(options), wanted_destination(options)}, options.decimal_mark);
}

bool is_long(const Table& table, const PairColumnOptions& options) {
  return !options.time_column.empty() || (find_column(table, wanted_origin(options)) &&
                                          find_column(table, wanted_destination(options)));
}

LongColumns find_long_columns(const Table& table, const PairColumnOptions& options,
                              UsualUnit usual) {
  std::vector columns{require_column(table, wanted_origin(options)),
                      require_column(table, wanted_destination(options))};
  columns.push_back(find_time_column(table, options, columns));
  const std::vector<std::string>& header = table.header();
  const std::optional percentile = find_column(table, {"percentile", {"percentile"}});
  const bool is_conveyal = percentile && plain_name(header[columns[2]]) == "time";
  return {
      .origin_destination_time = columns,
      .unit = find_unit(table, is_conveyal ? "travel_time" : header[columns[2]], options, usual),
      .percentile = percentile,
      .description = fmt::format("'{}' to '{}', times in '{}'", header[columns[0]],
                                 header[columns[1]], header[columns[2]])};
}

std::vector<Input> tables_in(const fs::path& folder) {
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const std::string name = lowercase(entry->path().filename().string());
    if (name.starts_with('.') || name == "__macosx" || name == "_temporary") {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file() && !name.ends_with("_metadata")) {
      const fs::path extension = fs::path(name).extension();
      if (extension == ".csv" || extension == ".tsv" || extension == ".gz" ||
          kind_of(entry->path()) == FileKind::parquet) {
        files.push_back(entry->path());
      }
    }
  }
  if (files.empty()) {
    refuse("{} holds no CSV or Parquet file. Check the path.", folder.string());
  }
  std::ranges::sort(files);
  return {files.begin(), files.end()};
}

void read_long_tables(const PairReading& reading, std::span<const Input> files, Duration unit,
                      PairTable& pairs) {
  // Many files are shared among the threads; a few are each read by all of them.
  const int threads = thread_count(reading.context);
  const bool share_files = files.size() >= 2 * static_cast<std::size_t>(threads);
  std::atomic<double> percentile = reading.options.percentile.value_or(PairBuffer::unset);
  std::vector<PairBuffer> buffers(threads, PairBuffer(reading, percentile, pairs));
  const TableHints hints = long_table_hints(reading.options.columns);
  parallel_for(share_files ? threads : 1, files.size(), [&](std::size_t file, std::size_t owner) {
    const auto table = open_table(files[file], hints);
    const LongColumns columns =
        find_long_columns(*table, reading.options.columns, UsualUnit::minutes);
    if (columns.unit != unit) {
      refuse("{} has its times in another unit than {}. Read them apart, or convert one.",
             files[file].string(), files.front().string());
    }
    const auto add = [&](const Batch& batch, std::size_t thread) {
      buffers[owner + thread].add(batch, columns.percentile.has_value());
    };
    const auto progress = [&](double share) {
      if (owner == 0) {
        report_progress(reading.context, "Reading times",
                        (static_cast<double>(file) + share) / static_cast<double>(files.size()));
      }
    };
    std::vector<std::size_t> scanned = columns.origin_destination_time;
    if (columns.percentile) {
      scanned.push_back(*columns.percentile);
    } else if (reading.options.percentile) {
      refuse("{} has no column 'percentile'. Drop --percentile, and choose with --time-column.",
             files[file].string());
    }
    table->scan({.columns = scanned,
                 .threads = share_files ? 1 : threads,
                 .visit = add,
                 .progress = progress});
  });
  std::ranges::for_each(buffers, &PairBuffer::flush);
}

}  // namespace cityties::io
