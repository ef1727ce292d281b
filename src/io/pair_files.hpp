#pragma once

// The layouts of travel times that are gathered into a PairTable.

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "cityties/files.hpp"
#include "io/id_index.hpp"
#include "io/table.hpp"

namespace cityties::io {

/// What the readers of both layouts work with.
struct PairReading {
  const Context& context;
  const IdIndex& zones;
  const TimesFileOptions& options;

  /// Turns the values that mean there is no way into infinity.
  void clear_markers(std::span<double> times) const;
};

/// The columns of a table with a row per pair.
struct LongColumns {
  std::vector<std::size_t> origin_destination_time;
  Duration unit{};
  /// Conveyal's.
  std::optional<std::size_t> percentile{};
  /// For the note on what was read.
  std::string description;
};

TableHints long_table_hints(const PairColumnOptions& options);

/// Whether the table has the columns of a long one, or was said to.
bool is_long(const Table& table, const PairColumnOptions& options);

/// What a column called travel_time is in. Routers' matrices have minutes, but OSMnx has seconds.
enum class UsualUnit : bool { none, minutes };

LongColumns find_long_columns(const Table& table, const PairColumnOptions& options,
                              UsualUnit usual);

/// The tables in a folder and below it, in order, without hidden files and writers' markers.
std::vector<Input> tables_in(const std::filesystem::path& folder);

/// Every file must have its times in `unit`.
void read_long_tables(const PairReading& reading, std::span<const Input> files, Duration unit,
                      PairTable& pairs);

/// These return how rows and columns were matched to zones, for the note on what was read.
std::string read_omx(const PairReading& reading, const Input& file, PairTable& pairs);
std::string read_router_json(const PairReading& reading, const Input& file, const Zones& zones,
                             PairTable& pairs);

}  // namespace cityties::io
