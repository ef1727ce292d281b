#pragma once

// Reading the files that people bring. Link cityties::io. Faults throw InputError, whose message
// names the file, the place, the cause and the remedy.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cityties/context.hpp"
#include "cityties/duration.hpp"
#include "cityties/stored_times.hpp"

namespace cityties {

enum class DecimalMark : std::uint8_t {
  detect,  ///< From the file's other numbers; one that could be read either way is refused.
  point,
  comma,
};

/// Columns that are not named here are found by their usual names.
struct ZoneFileOptions {
  std::string id_column{};
  std::string population_column{};
  bool needs_population = true;
  DecimalMark decimal_mark = DecimalMark::detect;
};

struct Zones {
  std::filesystem::path file;
  /// Row numbers from 1 where the file has no ids.
  std::vector<std::string> ids{};
  /// Empty unless it was needed.
  std::vector<double> population{};
};

/// Reads CSV, gzipped CSV or Parquet.
Zones read_zones(const Context& context, const std::filesystem::path& file,
                 const ZoneFileOptions& options = {});

struct TimesFileOptions {
  std::string origin_column{};
  std::string destination_column{};
  std::string time_column{};
  /// Needed unless the time column's name gives it.
  std::optional<Duration> unit{};
  /// Further values that mean there is no way.
  std::vector<double> unreachable{};
  /// Whether inhabited zones that are never an origin are a surrounding buffer, or a fault.
  bool allow_buffer = false;
  /// If pairs are missing and this is past the largest time, the router may have cut the matrix
  /// off, and it is refused. Leave it 0 to take missing pairs as having no way.
  Duration longest_budget{};
  DecimalMark decimal_mark = DecimalMark::detect;
};

struct TimesFile {
  StoredTimes stored;
  /// For TieOptions::buffer_zones.
  std::vector<std::uint32_t> buffer_zones{};
};

/// Reads a long table (CSV, gzipped CSV, Parquet, or a folder of them), a square CSV, or a .npy
/// file, which is mapped into memory.
TimesFile read_times(const Context& context, const std::filesystem::path& path, const Zones& zones,
                     const TimesFileOptions& options = {});

}  // namespace cityties
