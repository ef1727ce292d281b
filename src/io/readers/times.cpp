// Picks the reader for a file of travel times, and hands what it read to the checks.

#include <utility>

#include "cityties/files.hpp"
#include "core/doubts.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/formats/numbers.hpp"
#include "io/readers/id_columns.hpp"
#include "io/readers/matrix_checks.hpp"
#include "io/readers/pair_files.hpp"
#include "io/readers/roles.hpp"
#include "io/readers/square_table.hpp"
#include "io/readers/time_units.hpp"

namespace cityties {
namespace {

using io::Format;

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

struct Matrix {
  StoredTimes stored;
  Duration unit;
  std::string description;
  /// [row of the zones' file]: whether the file has it as an origin, if only with no way.
  std::vector<bool> is_listed;
};

class TimesReader {
 public:
  TimesReader(const Context& context, const Input& input, const Zones& zones,
              const TimesFileOptions& options)
      : unused{options.shared_with_other_files},
        context_(context),
        input_(input),
        zones_(zones),
        options_(options),
        index_(zones.file_ids, "the zones of " + zones.file.string(),
               "Use the same ids in both files, or name the zones' with `id_column`; or add "
               "`subset` if the zones are only some of the matrix's."),
        reading_(context, index_, options) {}

  io::UnusedOptions unused;
  /// Of the times that were read, if the file says so.
  std::optional<double> percentile;

  Matrix read() {
    if (!input_.in_memory() && std::filesystem::is_directory(input_.path())) {
      return read_long(nullptr);
    }
    const io::Source source = io::identify(input_);
    if (source.format == Format::array) {
      return read_npy();
    }
    if (source.format == Format::hdf5) {
      pass_over_options("an OMX file", source.part.empty() ? "time_column lookup" : "lookup");
      return gather(options_.columns.unit, [&](PairTable& pairs) {
        return io::read_omx(reading_, source, zones_, pairs);
      });
    }
    if (source.format == Format::json) {
      return read_json(source);
    }
    auto table = io::open_table(context_, source, io::long_table_options(options_.columns));
    return is_square(*table) ? read_square(*table) : read_long(std::move(table));
  }

 private:
  /// Of the options that choose among a file's contents, all but those that are `used`.
  void pass_over_options(std::string_view layout, std::string_view used = "") {
    const PairColumnOptions& columns = options_.columns;
    for (const auto& [option, is_given] :
         {std::pair("origin_column", !columns.origin_column.empty()),
          {"destination_column", !columns.destination_column.empty()},
          {"time_column", !columns.time_column.empty()},
          {"lookup", !options_.lookup.empty()},
          {"percentile", options_.percentile.has_value()}}) {
      if (is_given && used.find(option) == std::string_view::npos) {
        unused.add(option, fmt::format("{} is {}, on which `{}` has no effect.",
                                       input_.string() + (input_.layer().empty() ? "" : ":") +
                                           input_.layer(),
                                       layout, option));
      }
    }
  }

  [[nodiscard]] Duration require_unit(std::optional<Duration> unit) const {
    if (!unit) {
      refuse("{} does not say what unit its times are in. Add `{}` s, min or h.", input_.string(),
             options_.columns.unit_option);
    }
    return *unit;
  }

  /// `fill` returns the description. A file is told what else is wrong with it before its unit is
  /// asked.
  template <class Fill>
  Matrix gather(std::optional<Duration> unit, const Fill& fill) {
    PairTable pairs(context_, zones_.file_ids.size(), unit.value_or(Duration()));
    std::string description = fill(pairs);
    const Duration known = require_unit(unit);
    std::vector<bool> is_listed(zones_.file_ids.size());
    for (std::size_t row = 0; row < is_listed.size(); ++row) {
      is_listed[row] = pairs.is_origin(row);
    }
    return {std::move(pairs).finish(), known, std::move(description), std::move(is_listed)};
  }

  /// For a file that is matched by ids, all of which are zones unless those are a subset.
  void require_one_reading() const {
    io::require_one_reading(zones_, input_, [&](const std::string& id) {
      return options_.zones_are_subset || index_.find(id) != io::IdIndex::unknown;
    });
  }

  Matrix read_npy() {
    pass_over_options("an array");
    const Array array = read_array(input_);
    if (array.rows != zones_.file_ids.size() || array.columns != array.rows) {
      refuse("{} is {} by {}, but {} has {} zones. Give a row and a column per zone, in its order.",
             input_.string(), array.rows, array.columns, zones_.file.string(),
             zones_.file_ids.size());
    }
    if (array.unit && options_.columns.unit && options_.columns.unit != array.unit) {
      unused.add(options_.columns.unit_option,
                 input_.string() + " holds durations, which have their own unit.");
    }
    MatrixView matrix{.values = array.values,
                      .zones = array.rows,
                      .unit = require_unit(array.unit ? array.unit : options_.columns.unit),
                      .column_major = array.column_major,
                      .unreachable = options_.unreachable,
                      .owner = array.owner};
    StoredTimes stored = stored_matrix(context_, matrix);
    // An array with markers cannot be counted in place, so they are named only if it may have any.
    if (stored.largest_value >= std::ranges::min(io::router_markers())) {
      std::ranges::copy(io::router_markers(), std::back_inserter(matrix.unreachable));
      stored = stored_matrix(context_, matrix);
    }
    return {std::move(stored), matrix.unit, "a matrix in the zones' order",
            std::vector(array.rows, true)};
  }

  Matrix read_json(const io::Source& source) {
    constexpr Duration second = std::chrono::seconds(1);
    pass_over_options("a router's reply");
    if (options_.columns.unit.value_or(second) != second) {
      unused.add(options_.columns.unit_option, "OSRM and Valhalla give seconds.");
    }
    return gather(second, [&](PairTable& pairs) {
      return io::read_router_json(reading_, source, zones_, pairs);
    });
  }

  /// A table that lacks a long one's columns may be square. If columns were named, it must look it.
  [[nodiscard]] bool is_square(io::Table& table) const {
    const PairColumnOptions& named = options_.columns;
    const auto [origin, destination] =
        io::roles::origin_and_destination(named.origin_column, named.destination_column);
    const io::Columns columns(table);
    if (!table.may_lack_header() || (columns.has(origin) && columns.has(destination))) {
      return false;
    }
    const auto is_label = [&](const std::string& cell) {
      return io::is_number(cell) || index_.find(cell) != io::IdIndex::unknown;
    };
    return (named.origin_column + named.destination_column + named.time_column).empty() ||
           std::ranges::any_of(table.header(), is_label);
  }

  Matrix read_square(io::Table& table) {
    pass_over_options("a square table");
    const std::vector<std::string> header = table.header();
    return gather(options_.columns.unit, [&](PairTable& pairs) {
      const auto add_row = [&](std::uint32_t origin, auto destinations, std::span<double> times) {
        reading_.add_row(origin, destinations, times, pairs);
      };
      const io::SquareReading square{.long_columns =
                                         "from_id, to_id and travel_time (or `origin_column`, "
                                         "`destination_column` and `time_column`)",
                                     .strangers = reading_.strangers,
                                     .take_row = add_row};
      const io::Matched matched = io::read_square_table(context_, table, index_, square);
      io::check_rows_are_origins(context_, input_, header.front());
      if (const std::optional<Duration> unit = options_.columns.unit) {
        io::check_unit_in_title(context_, table, *unit, options_.columns);
      }
      if (matched == io::Matched::by_position) {
        io::require_one_order(zones_, input_, header);
        return "a square table, by position";
      }
      reading_.check_passed_over(input_, header);
      require_one_reading();
      return "a square table with ids";
    });
  }

  Matrix read_long(std::unique_ptr<io::Table> table) {
    pass_over_options("a table of pairs",
                      "origin_column destination_column time_column percentile");
    io::LongTables tables(reading_, input_, std::move(table), unused);
    return gather(tables.unit(), [&](PairTable& pairs) {
      std::string description = tables.read(pairs);
      percentile = tables.percentile();
      require_one_reading();
      return description;
    });
  }

  const Context& context_;
  const Input& input_;
  const Zones& zones_;
  const TimesFileOptions& options_;
  io::IdIndex index_;
  io::PairReading reading_;
};

}  // namespace

TimesFile read_times(const Context& context, const Input& path, const Zones& zones,
                     const TimesFileOptions& options) {
  TimesReader reader(context, path, zones, options);
  Matrix matrix = naming(path, zones, [&] { return reader.read(); });
  if (reader.percentile && options.base_percentile &&
      reader.percentile != options.base_percentile) {
    question(context, Doubt::times,
             fmt::format("{} has times at percentile {}, but the base's are at {}.", path.string(),
                         *reader.percentile, *options.base_percentile),
             "Give both at the same percentile.");
  }
  StoredTimes& stored = matrix.stored;
  const auto count = static_cast<double>(zones.file_ids.size());
  note(context,
       fmt::format(
           "Read {} times in {} from {}: {}. They are {:.1f}% of pairs, and the largest is {}.",
           stored.pairs_present, io::unit_name(matrix.unit), path.string(), matrix.description,
           100 * static_cast<double>(stored.pairs_present) / (count * count),
           format_duration(stored.largest)));
  std::vector<std::uint32_t> never_origins =
      io::check_matrix(context, path, stored, zones, options, matrix.is_listed);
  if (options.allow_buffer) {
    note(context, fmt::format("{} zones are never an origin, and are taken as a buffer.",
                              never_origins.size()));
  }
  stored.times = stored.times.select(zones.file_rows);
  stored.by_zone = pick(stored.by_zone, zones.file_rows);
  return {std::move(stored), std::move(never_origins), std::move(reader.unused.names),
          reader.percentile};
}

}  // namespace cityties
