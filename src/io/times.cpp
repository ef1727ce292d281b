// Picks the reader for a file of travel times, and checks what holds for them all.

#include <utility>

#include "cityties/files.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "io/columns.hpp"
#include "io/npy.hpp"
#include "io/pair_files.hpp"
#include "io/square_table.hpp"

namespace cityties {
namespace {

namespace fs = std::filesystem;

struct Reading {
  TimesFile times;
  Duration unit;
  std::string description;
};

bool is_folder(const Input& input) {
  return !input.in_memory() && fs::is_directory(input.path());
}

Duration require_unit(const Input& file, const TimesFileOptions& options) {
  if (!options.columns.unit) {
    refuse("{} does not say what unit its times are in. Add --time-unit s, min or h.",
           file.string());
  }
  return *options.columns.unit;
}

/// Runs an engine call, whose refusals know neither the file nor the zones' ids, and adds them.
template <class Action>
auto naming(const Input& file, const Zones& zones, const Action& action) {
  try {
    return action();
  } catch (const PairError& error) {
    refuse("{}: the pair from '{}' to '{}' {}", file.string(), zones.file_ids[error.origin],
           zones.file_ids[error.destination], error.fault);
  } catch (const InputError& error) {
    if (std::string_view(error.what()).starts_with(file.string())) {
      throw;
    }
    refuse("{}: {}", file.string(), error.what());
  }
}

Reading read_npy(const Context& context, const Input& file, const Zones& zones,
                 const TimesFileOptions& options) {
  const Array array = read_array(file);
  if (array.rows != zones.file_ids.size() || array.columns != array.rows) {
    refuse("{} is {} by {}, but {} has {} zones. Give a row and a column per zone, in its order.",
           file.string(), array.rows, array.columns, zones.file.string(), zones.file_ids.size());
  }
  const MatrixView matrix{.values = array.values,
                          .zones = array.rows,
                          .unit = require_unit(file, options),
                          .column_major = array.column_major,
                          .unreachable = options.unreachable,
                          .owner = array.owner};
  return {.times = {.stored = stored_matrix(context, matrix)},
          .unit = matrix.unit,
          .description = "a matrix in the zones' order"};
}

/// They must be empty, unless they may be a buffer.
std::vector<std::uint32_t> find_never_origins(const Input& file, const Zones& zones,
                                              const PairTable& pairs,
                                              const TimesFileOptions& options) {
  std::vector<std::uint32_t> buffer;
  std::vector<std::string> inhabited;
  for (std::uint32_t zone = 0; zone < zones.ids.size(); ++zone) {
    if (!pairs.is_origin(zones.file_rows[zone])) {
      buffer.push_back(zone);
      if (zones.population.empty() || zones.population[zone] > 0) {
        inhabited.push_back(zones.ids[zone]);
      }
    }
  }
  if (buffer.size() == zones.ids.size()) {
    refuse("{} has no rows of times. Check the export.", file.string());
  }
  if (!inhabited.empty() && !options.allow_buffer) {
    refuse(
        "{} has no row that starts from {}, where people live. Compute their times; or add "
        "--buffer if they only surround the study area, as people to reach.",
        file.string(), io::quote_some(inhabited));
  }
  return buffer;
}

std::string read_square(const io::PairReading& reading, io::CsvTable& table, PairTable& pairs) {
  return io::read_square_table(
      reading.context, table, reading.zones,
      {.long_columns = "from_id, to_id and travel_time (or --origin-column, --destination-column "
                       "and --time-column)",
       .take_row = [&](std::uint32_t origin, std::span<const std::uint32_t> destinations,
                       std::span<double> times) {
         reading.clear_markers(times);
         pairs.add(std::vector(times.size(), origin), destinations, times);
       }});
}

Reading read_pairs(const Context& context, const Input& path, const Zones& zones,
                   const TimesFileOptions& options) {
  const io::IdIndex index(zones.file_ids, "the zones of " + zones.file.string());
  const io::PairReading reading{.context = context, .zones = index, .options = options};
  // `fill` returns the description. A file is told what else is wrong with it before its unit is
  // asked.
  const auto gather = [&](std::optional<Duration> unit, const auto& fill) -> Reading {
    PairTable pairs(context, zones.file_ids.size(), unit.value_or(Duration()));
    const std::string description = fill(pairs);
    const Duration known = unit ? *unit : require_unit(path, options);
    std::vector<std::uint32_t> buffer = find_never_origins(path, zones, pairs, options);
    return {{std::move(pairs).finish(), std::move(buffer)}, known, description};
  };

  const std::vector<Input> files = is_folder(path) ? io::tables_in(path.path()) : std::vector{path};
  const io::FileKind kind = io::kind_of(files.front());
  if (kind == io::FileKind::hdf5) {
    return gather(options.columns.unit,
                  [&](PairTable& pairs) { return io::read_omx(reading, path, pairs); });
  }
  if (kind == io::FileKind::json) {
    constexpr Duration second = std::chrono::seconds(1);
    if (options.columns.unit.value_or(second) != second) {
      refuse("OSRM and Valhalla give seconds. Drop --time-unit.");
    }
    return gather(second, [&](PairTable& pairs) {
      return io::read_router_json(reading, path, zones, pairs);
    });
  }
  const auto first = io::open_table(files.front(), io::long_table_hints(options.columns));
  auto* square = dynamic_cast<io::CsvTable*>(first.get());
  if (square != nullptr && !is_folder(path) && !io::is_long(*first, options.columns)) {
    return gather(options.columns.unit,
                  [&](PairTable& pairs) { return read_square(reading, *square, pairs); });
  }
  const io::LongColumns layout =
      io::find_long_columns(*first, options.columns, io::UsualUnit::minutes);
  return gather(layout.unit, [&](PairTable& pairs) {
    io::read_long_tables(reading, files, layout.unit, pairs);
    return is_folder(path) ? fmt::format("{} files, {}", files.size(), layout.description)
                           : layout.description;
  });
}

}  // namespace

TimesFile read_times(const Context& context, const Input& path, const Zones& zones,
                     const TimesFileOptions& options) {
  const bool is_npy = !is_folder(path) && io::kind_of(path) == io::FileKind::array;
  Reading reading = naming(
      path, zones, [&] { return (is_npy ? read_npy : read_pairs)(context, path, zones, options); });

  const StoredTimes& stored = reading.times.stored;
  const auto count = static_cast<double>(zones.file_ids.size());
  note(context,
       fmt::format("Read {} times from {}: {}, in {}; {:.1f}% of pairs; the largest is {}.",
                   stored.pairs_present, path.string(), reading.description,
                   io::unit_name(reading.unit),
                   100 * static_cast<double>(stored.pairs_present) / (count * count),
                   format_duration(stored.largest)));
  if (options.allow_buffer) {
    note(context, fmt::format("{} zones are never an origin, and are taken as a buffer.",
                              reading.times.never_origins.size()));
  }
  if (stored.pairs_missing > 0 && options.longest_budget > stored.largest) {
    refuse(
        "{}: {} pairs have no time and the largest time is {}, so the router may have cut off "
        "trips that are within {}. Keep budgets and curves within the largest time, or route "
        "again with a longer limit; or add --missing unreachable if those pairs really have no "
        "way.",
        path.string(), stored.pairs_missing, format_duration(stored.largest),
        format_duration(options.longest_budget));
  }
  reading.times.stored.times = stored.times.select(zones.file_rows);
  return std::move(reading.times);
}

}  // namespace cityties
