// Journeys go straight into histograms of their lengths, so a file of any size takes little memory.

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/calendar.hpp"
#include "io/node_pairs.hpp"
#include "io/numbers.hpp"

namespace cityties {
namespace {

/// Stations by id, or by a name that only one of them has.
struct StationKeys {
  explicit StationKeys(const NodeTable& stations)
      : keys(stations.ids), station_of(indices_below(keys.size())) {
    const std::multiset<std::string> names(stations.names.begin(), stations.names.end());
    for (std::uint32_t station = 0; station < stations.names.size(); ++station) {
      if (!stations.names[station].empty() && names.count(stations.names[station]) == 1) {
        keys.push_back(stations.names[station]);
        station_of.push_back(station);
      }
    }
  }

  std::vector<std::string> keys;
  std::vector<std::uint32_t> station_of;
};

struct JourneyFile {
  const NodeTable& stations;
  const Hops& hops;
  const JourneyOptions& options;
  const StationKeys& keys;
  io::IdIndex index{keys.keys, "the stations of " + stations.file};
  /// Positions in the scan, after the two stations; 0 if there is no such column.
  std::size_t count = 0;
  std::size_t day = 0;
  std::size_t hour = 0;
  /// Other columns, which would silently change the result if they held counts or days.
  std::vector<std::size_t> maybe_counts{};
  std::vector<std::size_t> maybe_days{};
};

/// One thread's journeys. Counts are summed in units of 2^-20, so that their order does not matter.
class alignas(64) JourneyTally {
 public:
  static constexpr double unit = 0x1p-20;

  explicit JourneyTally(const JourneyFile& file) : lengths(file.hops.stations()), file_(file) {}

  void add(const io::Batch& batch) {
    if (batch.size() > 0) {
      refuse_overlooked_columns(batch);
    }
    batch.positions(0, file_.index, origins_);
    batch.positions(1, file_.index, destinations_);
    read_counts(batch);
    for (std::size_t row = 0; row < batch.size(); ++row) {
      const std::uint32_t origin = file_.keys.station_of[origins_[row]];
      const std::uint32_t destination = file_.keys.station_of[destinations_[row]];
      const std::uint16_t hops = file_.hops.between(origin, destination);
      if (!is_kept(batch, row) || counts_[row] == 0) {
        continue;
      }
      if (hops == Hops::unconnected) {
        refuse(
            "{}: no path of links joins '{}' to '{}'. Add the missing link, or remove those "
            "journeys.",
            batch.place(1, row), file_.stations.label(origin), file_.stations.label(destination));
      }
      std::vector<double>& histogram = lengths[destination];
      if (histogram.size() <= hops) {
        histogram.resize(hops + 1);
      }
      histogram[hops] += counts_[row];
    }
    rows += batch.size();
  }

  /// [destination][hops]
  std::vector<std::vector<double>> lengths;
  /// Whether each is kept.
  io::TextMap<bool> days;
  std::size_t rows = 0;

 private:
  void refuse_overlooked_columns(const io::Batch& batch) const {
    for (const std::size_t column : file_.maybe_counts) {
      if (io::read_number(batch.text(column, 0), DecimalMark::point).value_or(NAN) >= 0) {
        refuse(
            "{} may count the journeys of its row. Name it with --count-column, or add "
            "--count-column none if each row is one journey.",
            batch.place(column, 0));
      }
    }
    for (const std::size_t column : file_.maybe_days) {
      if (const std::string text = batch.text(column, 0);
          text.size() >= 10 && io::is_weekend(text.substr(0, 10))) {
        refuse(
            "{} is a date. Name it with --day-column, or add --day-column none to add up all days.",
            batch.place(column, 0));
      }
    }
  }

  void read_counts(const io::Batch& batch) {
    counts_.assign(batch.size(), 1);
    if (file_.count == 0) {
      return;
    }
    batch.numbers(file_.count, counts_);
    for (std::size_t row = 0; row < batch.size(); ++row) {
      if (!(counts_[row] >= 0 && counts_[row] <= 1e12)) {
        refuse("{} is '{}'. Give a count from 0 to 1e12.", batch.place(file_.count, row),
               batch.text(file_.count, row));
      }
      counts_[row] = std::rint(counts_[row] / unit) * unit;
    }
  }

  bool is_kept(const io::Batch& batch, std::size_t row) {
    if (file_.day > 0) {
      const std::string_view day = io::day_part(batch.view(file_.day, row, spare_));
      auto known = days.find(day);
      if (known == days.end()) {
        known = days.emplace(day, keeps_day(day, batch.place(file_.day, row))).first;
      }
      if (!known->second) {
        return false;
      }
    }
    if (!file_.options.hours) {
      return true;
    }
    const std::optional<int> hour = io::hour_of(batch.view(file_.hour, row, spare_));
    if (!hour) {
      refuse("{}: '{}' has no hour. Write it as 8, 08:15 or 2014-01-20 08:15.",
             batch.place(file_.hour, row), batch.text(file_.hour, row));
    }
    const auto [first, end] = *file_.options.hours;
    return first < end ? *hour >= first && *hour < end : *hour >= first || *hour < end;
  }

  [[nodiscard]] bool keeps_day(std::string_view day, const std::string& place) const {
    constexpr std::size_t most_days = 40'000;
    const std::optional<bool> is_weekend = io::is_weekend(day);
    const bool is_epoch =
        day.size() > 8 && day.find_first_not_of("0123456789.") == std::string_view::npos;
    if (day.empty() || is_epoch || days.size() > most_days) {
      refuse(
          "{}: this is not a day. Write dates as 2014-01-20, or give --day-column another column, "
          "or none.",
          place);
    }
    if (!is_weekend && !file_.options.all_days) {
      refuse(
          "{}: '{}' does not say which day of the week it is. Write dates as 2014-01-20, or add "
          "--days all to average over every day.",
          place, day);
    }
    return (file_.options.all_days || is_weekend == false) &&
           std::ranges::count(file_.options.skipped_days, day) == 0;
  }

  const JourneyFile& file_;
  std::vector<std::uint32_t> origins_;
  std::vector<std::uint32_t> destinations_;
  std::vector<double> counts_;
  std::string spare_;
};

/// What raw records usually hold besides.
bool is_no_count(const std::string& name) {
  constexpr std::array words{"card", "user", "fare", "price", "line", "route",
                             "hour", "time", "date", "type",  "mode"};
  return name.empty() || name.ends_with("id") || std::ranges::any_of(words, [&](const char* word) {
           return name.find(word) != std::string::npos;
         });
}

/// Adds the columns to scan besides the stations, and describes them.
std::string choose_columns(const io::Table& table, const NetworkColumns& columns, JourneyFile& file,
                           std::vector<std::size_t>& scanned) {
  std::string description;
  const auto add = [&](const io::WantedColumn& wanted) -> std::size_t {
    const std::optional<std::size_t> column =
        wanted.given_name == "none" ? std::nullopt : io::find_column(table, wanted);
    if (!column) {
      return 0;
    }
    description += fmt::format("; {} in '{}'", wanted.meaning, table.header()[*column]);
    scanned.push_back(*column);
    return scanned.size() - 1;
  };
  const JourneyOptions& options = file.options;
  file.count = add({"counts",
                    {"count", "counts", "journeys", "trips", "flow", "flows", "passengers", "n",
                     "total", "volume", "weight"},
                    "--count-column",
                    columns.amount});
  file.day = add({"days",
                  {"date", "day", "service_date", "timestamp", "datetime", "tap_out_time",
                   "exit_time", "tap_in_time", "entry_time", "start_time", "end_time", "tap_time",
                   "weekday", "day_of_week"},
                  "--day-column",
                  options.day_column});
  if (options.hours) {
    file.hour = add({"hours", {"hour", "time"}, "--hour-column", options.hour_column});
    file.hour = file.hour > 0 ? file.hour : file.day;
    if (file.hour == 0) {
      refuse("{} has no column of hours for --hours. Name it with --hour-column.",
             table.file().string());
    }
  }
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    const std::string name = io::plain_name(table.header()[column]);
    const bool doubts_count = file.count == 0 && columns.amount.empty() && !is_no_count(name);
    const bool doubts_day = file.day == 0 && options.day_column.empty();
    if (std::ranges::count(scanned, column) == 0 && (doubts_count || doubts_day)) {
      if (doubts_count) {
        file.maybe_counts.push_back(scanned.size());
      }
      if (doubts_day) {
        file.maybe_days.push_back(scanned.size());
      }
      scanned.push_back(column);
    }
  }
  return file.count > 0 ? description : description + "; a journey a row, as no count was found";
}

/// The days that are averaged over, which is 1 without a column of days.
std::size_t count_days(std::span<const JourneyTally> tallies, const JourneyFile& file,
                       const Input& input, std::string& description) {
  std::map<std::string, bool> days;
  for (const JourneyTally& tally : tallies) {
    days.insert(tally.days.begin(), tally.days.end());
  }
  for (const std::string& day : file.options.skipped_days) {
    if (!days.contains(day)) {
      refuse("--skip-day: {} has no day '{}'. Write it as the file does.", input.string(), day);
    }
  }
  if (file.day == 0) {
    return 1;
  }
  const std::size_t kept =
      std::ranges::count(days, true, &std::pair<const std::string, bool>::second);
  if (kept == 0) {
    refuse("{} has no weekday left to average. Add --days all to keep weekends.", input.string());
  }
  description += fmt::format(", averaged over {} of the {} days", kept, days.size());
  return kept;
}

}  // namespace

ArrivalTable read_journeys(const Context& context, const Input& input, const NodeTable& stations,
                           const Hops& hops, const JourneyOptions& options,
                           const NetworkColumns& columns) {
  const io::PairedTable pairs =
      io::open_pairs(input, io::wanted_ends(columns), columns.decimal_mark);
  const StationKeys keys(stations);
  JourneyFile file{stations, hops, options, keys};
  std::vector<std::size_t> scanned = pairs.ends;
  std::string description =
      pairs.describe_ends() + choose_columns(*pairs.table, columns, file, scanned);
  std::vector tallies(thread_count(context), JourneyTally(file));
  pairs.table->scan(
      {.columns = scanned,
       .threads = thread_count(context),
       .visit = [&](const io::Batch& batch, std::size_t thread) { tallies[thread].add(batch); },
       .progress = [&](double share) { report_progress(context, "Reading journeys", share); }});
  const auto days = static_cast<double>(count_days(tallies, file, input, description));

  ArrivalTable table{.ids = stations.ids, .names = stations.names};
  double returning = 0;
  for (std::uint32_t station = 0; station < stations.ids.size(); ++station) {
    std::vector<double> sums(1);
    for (const JourneyTally& tally : tallies) {
      sums.resize(std::max(sums.size(), tally.lengths[station].size()));
      add_share(1, tally.lengths[station], sums);
    }
    returning += sums[0];
    table.arrivals.push_back(
        {station, collect(std::span(sums).subspan(1), [&](double sum) { return sum / days; })});
  }
  if (std::ranges::all_of(table.arrivals, [](const Arrivals& row) { return row.total() == 0; })) {
    refuse(
        "{} has no journey between two stations in the days and hours that are kept. Check --days "
        "and --hours.",
        input.string());
  }
  const std::vector<double> rows = collect(tallies, &JourneyTally::rows);
  note(context,
       fmt::format("Read {} rows from {}: between {}. {:.10g} journeys that end where they "
                   "began are left out.",
                   std::reduce(rows.begin(), rows.end()), input.string(), description, returning));
  return table;
}

ArrivalTable read_histograms(const Context& context, const Input& file, NodeTable& stations,
                             const NetworkColumns& columns) {
  const io::WantedColumn wanted_station{
      "station",
      {"node", "node_id", "station", "id", "station_id", "stop_id", "name"},
      "--destination-column",
      columns.second};
  const auto table =
      io::open_table(file, io::hints_for({wanted_station, {"h1", {"h1"}}}, columns.decimal_mark));
  const std::size_t station = io::require_column(*table, wanted_station);
  const std::size_t id = io::find_column(*table, {"id", {"station_id", "id"}}).value_or(station);
  const std::optional name = io::find_column(*table, {"name", {"name", "station_name"}});
  // Tables made by pivoting have no column for a length that never occurs.
  std::vector<std::size_t> hops;
  std::vector<std::size_t> counts;
  for (std::size_t length = 1; length <= 2 * max_journey_hops; ++length) {
    if (const std::optional column =
            io::find_column(*table, {"count", {fmt::format("h{}", length)}})) {
      hops.push_back(length);
      counts.push_back(*column);
    }
  }
  if (counts.empty()) {
    refuse("{} has no columns h1, h2... for the journeys of 1, 2... hops; its columns are {}.",
           file.string(), io::quote_some(table->header(), 12));
  }
  const io::Records records(*table, {id, name.value_or(id)}, counts, {station});
  const StationKeys keys(stations);
  const io::IdIndex index(keys.keys, "the stations of " + stations.file);

  ArrivalTable read{.ids = records.texts(id)};
  for (const std::uint32_t key : records.positions(station, index)) {
    read.arrivals.push_back({keys.station_of[key], std::vector<double>(hops.back())});
  }
  for (std::size_t i = 0; i < counts.size(); ++i) {
    for (std::size_t row = 0; const double count : records.amounts(counts[i])) {
      read.arrivals[row++].journeys[hops[i] - 1] = count;
    }
  }
  stations.names.resize(stations.ids.size());
  for (std::size_t row = 0; row < records.size(); ++row) {
    std::string& known = stations.names[read.arrivals[row].station];
    read.names.push_back(name ? records.texts(*name)[row] : known);
    known = known.empty() ? read.names.back() : known;
  }
  note(context, fmt::format("Read {} histograms from {}: stations in '{}', lengths up to {} hops.",
                            records.size(), file.string(), table->header()[station], hops.back()));
  return read;
}

}  // namespace cityties
