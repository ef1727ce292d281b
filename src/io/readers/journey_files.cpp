// Journeys go straight into histograms of their lengths, so a file of any size takes little memory.

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/readers/calendar.hpp"
#include "io/readers/node_pairs.hpp"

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
};

/// One thread's journeys. Counts are summed in units of 2^-20, so that their order does not matter.
class alignas(64) JourneyTally {
 public:
  static constexpr double unit = 0x1p-20;

  explicit JourneyTally(const JourneyFile& file) : lengths(file.hops.stations()), file_(file) {}

  void add(const io::Batch& batch) {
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
            batch.describe_cell(1, row), file_.stations.label(origin),
            file_.stations.label(destination));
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
  void read_counts(const io::Batch& batch) {
    counts_.assign(batch.size(), 1);
    if (file_.count == 0) {
      return;
    }
    batch.numbers(file_.count, counts_);
    for (std::size_t row = 0; row < batch.size(); ++row) {
      if (!(counts_[row] >= 0 && counts_[row] <= 1e12)) {
        refuse("{} is '{}'. Give a count from 0 to 1e12.", batch.describe_cell(file_.count, row),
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
        known = days.emplace(day, keeps_day(day, batch.describe_cell(file_.day, row))).first;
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
             batch.describe_cell(file_.hour, row), batch.text(file_.hour, row));
    }
    const auto [first, end] = *file_.options.hours;
    return first < end ? *hour >= first && *hour < end : *hour >= first || *hour < end;
  }

  [[nodiscard]] bool keeps_day(std::string_view day, const std::string& where) const {
    constexpr std::size_t most_days = 40'000;
    const std::optional<bool> is_weekend = io::is_weekend(day);
    const bool is_epoch =
        day.size() > 8 && day.find_first_not_of("0123456789.") == std::string_view::npos;
    if (day.empty() || is_epoch || days.size() > most_days) {
      refuse(
          "{}: this is not a day. Write dates as 2014-01-20, or give `day_column` another column, "
          "or none.",
          where);
    }
    if (!is_weekend && !file_.options.all_days) {
      refuse(
          "{}: '{}' does not say which day of the week it is. Write dates as 2014-01-20, or add "
          "`days=all` to average over every day.",
          where, day);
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

/// Returns the columns to scan, and notes in `file` where each is among them.
std::vector<std::size_t> choose_columns(io::PairedTable& pairs, const NetworkColumns& names,
                                        JourneyFile& file) {
  const JourneyOptions& options = file.options;
  std::vector<std::size_t> scanned = pairs.ends;
  const auto add = [&](const io::Role& role) -> std::size_t {
    const std::optional<std::size_t> column = pairs.columns.find(role);
    std::ranges::copy(io::if_present(column), std::back_inserter(scanned));
    return column ? scanned.size() - 1 : 0;
  };
  // A column of days is taken first, lest it be suspected of holding counts.
  const io::Role day = io::roles::journey_day(options.day_column);
  const bool has_day = pairs.columns.has(day);
  file.day = has_day ? add(day) : 0;
  file.hour = options.hours ? add(io::roles::journey_hour(options.hour_column)) : 0;
  file.count = add(io::roles::journey_count(names.amount));
  file.day = has_day ? file.day : add(day);
  file.hour = file.hour > 0 ? file.hour : file.day;
  if (options.hours && file.hour == 0) {
    refuse("{} has no column of hours for `hours`. Name it with `hour_column`.",
           pairs.table->file().string());
  }
  if (!options.hours && !options.hour_column.empty()) {
    refuse("`hour_column` has no effect by itself. Add `hours`, or drop it.");
  }
  return scanned;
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
      refuse("`skip_day`: {} has no day '{}'. Write it as the file does.", input.string(), day);
    }
  }
  if (file.day == 0) {
    return 1;
  }
  const std::size_t kept =
      std::ranges::count(days, true, &std::pair<const std::string, bool>::second);
  if (kept == 0) {
    refuse("{} has no weekday left to average. Add `days=all` to keep weekends.", input.string());
  }
  description += fmt::format(" They are averaged over {} of the {} days.", kept, days.size());
  return kept;
}

}  // namespace

ArrivalTable read_journeys(const Context& context, const Input& input, const NodeTable& stations,
                           const Hops& hops, const JourneyOptions& options,
                           const NetworkColumns& columns) {
  io::PairedTable pairs(context, input, columns);
  const StationKeys keys(stations);
  JourneyFile file{stations, hops, options, keys};
  const std::vector<std::size_t> scanned = choose_columns(pairs, columns, file);
  std::string description =
      pairs.columns.describe() + (file.count > 0 ? "." : ". Each is one journey.");
  std::vector tallies(thread_count(context), JourneyTally(file));
  pairs.table->scan(
      {.columns = scanned,
       .threads = thread_count(context),
       .visit = [&](const io::Batch& batch, std::size_t thread) { tallies[thread].add(batch); },
       .progress = [&](double share) { report_progress(context, "Reading journeys", share); }});
  const auto days = static_cast<double>(count_days(tallies, file, input, description));

  ArrivalTable table{
      .ids = stations.ids, .names = stations.names, .id_sources = stations.id_sources};
  double returning = 0;
  for (std::uint32_t station = 0; station < stations.ids.size(); ++station) {
    std::vector<double> sums(1);
    for (const JourneyTally& tally : tallies) {
      sums.resize(std::max(sums.size(), tally.lengths[station].size()));
      add_scaled(1, tally.lengths[station], sums);
    }
    returning += sums[0];
    table.arrivals.push_back(
        {station, collect(std::span(sums).subspan(1), [&](double sum) { return sum / days; })});
  }
  if (std::ranges::all_of(table.arrivals, [](const Arrivals& row) { return row.total() == 0; })) {
    refuse(
        "{} has no journey between two stations in the days and hours that are kept. Check `days` "
        "and `hours`.",
        input.string());
  }
  const std::vector<double> rows = collect(tallies, &JourneyTally::rows);
  note(context,
       fmt::format(
           "Read {} rows from {}: {} {:.10g} journeys that end where they began are left out.",
           std::reduce(rows.begin(), rows.end()), input.string(), description, returning));
  return table;
}

ArrivalTable read_histograms(const Context& context, const Input& file, NodeTable& stations,
                             const NetworkColumns& columns) {
  const io::Role station_role = io::roles::histogram_station(columns.second);
  const auto table = io::open_table(
      context, file, io::options_for({station_role, {"counts", {"h1"}}}, columns.decimal_mark));
  io::Columns found(*table);
  const std::size_t station = found.require(station_role);
  const std::size_t id = found.find(io::roles::histogram_id()).value_or(station);
  const std::optional name = found.find(io::roles::place_name());
  // Tables made by pivoting have no column for a length that never occurs.
  std::vector<std::size_t> hops;
  std::vector<std::size_t> counts;
  for (const std::size_t column : found.matches({"counts", {"h#"}})) {
    const std::string digits = io::plain_name(found.name(column)).substr(1);
    const std::size_t length = std::strtoul(digits.c_str(), nullptr, 10);
    if (length > 2 * max_journey_hops || std::ranges::count(hops, length) > 0) {
      refuse("{}: column '{}' is there twice, or is past the limit of {} hops. Remove it.",
             file.string(), found.name(column), max_journey_hops);
    }
    // Journeys of no hops end where they began, and are left out.
    if (length > 0) {
      hops.push_back(length);
      counts.push_back(column);
    }
  }
  if (counts.empty()) {
    refuse("{} has no columns h1, h2... for the journeys of 1, 2... hops; its columns are {}.",
           file.string(), io::quote_some(table->header(), 12));
  }
  const io::Records records(*table, {id, name.value_or(id)}, counts, {station});
  const StationKeys keys(stations);
  const io::IdIndex index(keys.keys, "the stations of " + stations.file);

  ArrivalTable read{.ids = records.texts(id), .id_sources = {records.source(id)}};
  for (const std::uint32_t key : records.positions(station, index)) {
    read.arrivals.push_back({keys.station_of[key], std::vector<double>(std::ranges::max(hops))});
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
                            records.size(), file.string(), table->header()[station],
                            std::ranges::max(hops)));
  return read;
}

}  // namespace cityties
