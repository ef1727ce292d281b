#pragma once

// The layouts of travel times that are gathered into a PairTable.

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "cityties/files.hpp"
#include "io/formats/table.hpp"
#include "io/readers/columns.hpp"

namespace cityties::io {

/// Options that have no effect on the file being read.
struct UnusedOptions {
  /// Whether other files are read with the same options, and may need them.
  bool are_shared = false;
  std::vector<std::string> names{};

  /// Refuses, unless the options are shared. `why` is a sentence.
  void add(const std::string& option, const std::string& why);
};

/// R5's and pandana's values for no way, also as float32 holds them.
std::span<const double> router_markers();

/// What the readers of all layouts work with.
class PairReading {
 public:
  PairReading(const Context& context, const IdIndex& zones, const TimesFileOptions& options);

  const Context& context;
  const IdIndex& zones;
  const TimesFileOptions& options;
  const Strangers strangers;

  /// Turns the values that mean there is no way into infinity.
  void clear_markers(std::span<double> times) const;

  /// Questions those of a file's ids that a subset passes over, if one is a zone's written in
  /// another way.
  void check_passed_over(const Input& file, std::span<const std::string> ids) const;

  /// Adds a row of a matrix, without the origin or destinations that are IdIndex::unknown.
  void add_row(std::uint32_t origin, std::span<const std::uint32_t> destinations,
               std::span<double> times, PairTable& pairs) const;

 private:
  std::vector<double> markers_;
};

/// The columns of a table with a row per pair.
struct LongColumns {
  Ends ends{};
  std::size_t time = 0;
  Duration unit{};
};

TableOptions long_table_options(const PairColumnOptions& options);

/// What the pairs are. A column called travel_time is minutes only in a matrix, as OSMnx has
/// seconds. No option names the columns of lines.
enum class PairKind : std::uint8_t { matrix, network, lines };

/// Any other role must have been taken.
LongColumns find_long_columns(const Context& context, Columns& columns,
                              const PairColumnOptions& options, PairKind kind,
                              UnusedOptions& unused);

/// One long table, or a folder of them whose columns may differ but whose unit may not.
class LongTables {
 public:
  /// `first` is open already if the input is a single table, and otherwise null.
  LongTables(const PairReading& reading, const Input& input, std::unique_ptr<Table> first,
             UnusedOptions& unused);

  [[nodiscard]] Duration unit() const { return unit_; }

  /// Of the times, if the tables say so. Known once they are read.
  [[nodiscard]] std::optional<double> percentile() const { return percentile_; }

  /// Returns the columns that were read, for the note on that.
  std::string read(PairTable& pairs);

 private:
  [[nodiscard]] std::unique_ptr<Table> open(std::size_t file) const;

  const PairReading& reading_;
  Context context_;
  const Input& input_;
  std::vector<Input> files_;
  std::unique_ptr<Table> first_;
  Duration unit_{};
  std::optional<double> percentile_;
  std::string description_;
};

/// These return how rows and columns were matched to zones, for the note on what was read.
std::string read_omx(const PairReading& reading, const Source& source, const Zones& zones,
                     PairTable& pairs);
std::string read_router_json(const PairReading& reading, const Source& source, const Zones& zones,
                             PairTable& pairs);

}  // namespace cityties::io
