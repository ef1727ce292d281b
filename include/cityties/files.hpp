#pragma once

// Reading the files that people bring. Link cityties::io. Faults throw InputError, whose message
// names the file, the place, the cause and the remedy.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cityties/context.hpp"
#include "cityties/duration.hpp"
#include "cityties/id_source.hpp"
#include "cityties/input.hpp"
#include "cityties/lines.hpp"
#include "cityties/network.hpp"
#include "cityties/places.hpp"
#include "cityties/stored_times.hpp"

namespace cityties {

enum class DecimalMark : std::uint8_t {
  detect,  ///< From the file's other numbers; one that could be read either way is refused.
  point,
  comma,
};

enum class CoordinateUnit : std::uint8_t { degrees, metres, kilometres, feet };

/// Here and below, columns that are not named are found by their usual names.
struct PlaceOptions {
  std::string x_column{};
  std::string y_column{};
  /// Of columns that are not called longitude and latitude; metres unless they look too small.
  std::optional<CoordinateUnit> unit{};
};

enum class Need : std::uint8_t {
  no,
  if_sound,  ///< Faulty ones are passed over with a warning.
  if_present,
  yes,
};

struct ZoneFileOptions {
  /// "none" numbers the rows from 1.
  std::string id_column{};
  /// For read_geometry, where that file calls the ids something else.
  std::string geometry_id_column{};
  std::string population_column{};
  std::string area_column{};
  /// Rows that are blank in this column are skipped.
  std::string city_column{};
  std::string group_column{};
  std::string opportunities_column{};
  bool blank_opportunities_are_zero = false;
  PlaceOptions places{};
  /// Sums a raster's pixels in squares of this side.
  std::size_t coarsen = 1;
  bool needs_population = true;
  bool needs_area = false;
  Need needs_places = Need::no;
  /// Whether read_geometry will follow, whose file may be the one with the named coordinates.
  bool has_geometry_file = false;
  DecimalMark decimal_mark = DecimalMark::detect;
};

/// A column of names, as a number per zone.
struct Labels {
  std::string column{};
  /// Ordered categories keep their order. Otherwise numbers come by value, and then other names.
  std::vector<std::string> names{};
  std::vector<std::uint32_t> of{};
  /// As IdSource::is_text.
  bool is_text = false;
};

struct IdColumn {
  std::string name;
  std::vector<std::string> ids;
};

/// What was not needed is empty.
struct Zones {
  Input file;
  /// Without a column of ids, they are the rows' numbers from 1.
  bool has_ids = true;
  std::vector<std::string> ids{};
  std::vector<double> population{};
  std::vector<double> area_km2{};
  std::vector<double> opportunities{};
  std::string opportunities_name{};
  Places places{};
  std::vector<Outline> outlines{};
  Labels cities{};
  Labels groups{};
  /// The ids of all the file's rows, skipped ones too, and which of them each zone is.
  std::vector<std::string> file_ids{};
  std::vector<std::uint32_t> file_rows{};
  IdSource id_source{};
  /// The column by which read_geometry joined its file, if it was called.
  IdSource geometry_id_source{};
  /// Other columns that may hold the ids instead. A file that fits one of those as well is refused.
  std::vector<IdColumn> other_ids{};
  /// As WKT, of the layer that gave the places, if it names one.
  std::string coordinate_system{};
};

/// Reads CSV, Parquet, GeoParquet, GeoJSON, a GeoPackage, a Shapefile, a workbook or a GeoTIFF.
Zones read_zones(const Context& context, const Input& file, const ZoneFileOptions& options = {});

/// Adds the zones' places from a table, or their outlines from a GIS layer, by id. Outlines also
/// give places to zones that have none.
void read_geometry(const Context& context, const Input& file, const ZoneFileOptions& options,
                   Zones& zones);

/// The population and opportunities in another file of the same zones, in the base's order.
Zones read_changed_zones(const Context& context, const Input& file, ZoneFileOptions options,
                         const Zones& base);

/// For a table with a row per pair of zones, or per link.
struct PairColumnOptions {
  std::string origin_column{};
  std::string destination_column{};
  std::string time_column{};
  /// Needed unless the time column's name gives it.
  std::optional<Duration> unit{};
  /// For messages.
  std::string unit_option = "time_unit";
  DecimalMark decimal_mark = DecimalMark::detect;
};

struct TimesFileOptions {
  PairColumnOptions columns{};
  /// For an OMX file, the time column is a matrix or a sum such as "(IVT + 2 * WAIT) / 100", and
  /// this is the list of its zones.
  std::string lookup{};
  /// Many zeros between zones are refused unless they are said to be times.
  bool zeros_are_times = false;
  /// Of a table with a column of percentiles, as Conveyal writes.
  std::optional<double> percentile{};
  /// For a scenario's times, the base's TimesFile::percentile. Another is questioned.
  std::optional<double> base_percentile{};
  /// Further values that mean there is no way.
  std::vector<double> unreachable{};
  /// Whether inhabited zones that are never an origin are a surrounding buffer, or a fault.
  bool allow_buffer = false;
  /// If pairs are missing and this is past the largest time, the router may have cut the matrix
  /// off, and it is refused.
  Duration longest_budget{};
  /// Says that pairs with no time have no way, however many they are and whatever the budget.
  bool missing_is_unreachable = false;
  /// Passes over the ids that are not zones, instead of refusing them.
  bool zones_are_subset = false;
  /// An option that has no effect on the file is refused, unless other files are read with these
  /// options too. It is then listed in TimesFile::unused_options.
  bool shared_with_other_files = false;
};

struct TimesFile {
  StoredTimes stored;
  /// The zones that no time starts from: TieOptions::buffer_zones if a buffer is allowed, and
  /// otherwise empty zones.
  std::vector<std::uint32_t> never_origins{};
  std::vector<std::string> unused_options{};
  /// If the file says which its times are, as a column called travel_time_p50 does.
  std::optional<double> percentile{};
};

/// Reads a long table (CSV, gzipped CSV, Parquet, or a folder of them), a square CSV, OMX, the JSON
/// of OSRM or Valhalla, or a .npy file, which is mapped into memory.
TimesFile read_times(const Context& context, const Input& path, const Zones& zones,
                     const TimesFileOptions& options = {});

/// Refuses times that a router may have cut off short of `budget`. read_times does this for
/// TimesFileOptions::longest_budget.
void check_cut_off(const Context& context, const Input& file, const StoredTimes& stored,
                   Duration budget, bool missing_is_unreachable);

/// The text that each cell of a table's first column has when it is read as an id.
std::vector<std::string> read_as_ids(const Input& table);

/// Refuses times that were read to take the place of `base`, if they seem to be in another unit or
/// lack pairs that `base` has within the longest budget.
void check_changed_times(const Context& context, const TravelTimes& base, const Input& file,
                         const StoredTimes& changed, const Zones& zones,
                         const TimesFileOptions& options = {});

struct NetworkFileOptions {
  /// A table of ids and coordinates, if there is one.
  Input nodes{};
  PairColumnOptions columns{};
  PlaceOptions places{};
  /// Every link runs both ways, unless a column of directions says otherwise.
  bool two_way = false;
  /// As in TimesFileOptions.
  bool shared_with_other_files = false;
};

struct NetworkFile {
  Input file;
  Network network{};
  std::vector<std::string> node_ids{};
  std::vector<std::string> unused_options{};
};

/// Reads links, which are one-way unless a column `oneway` or `directed` says otherwise. Nodes'
/// places must be of the zones' kind.
NetworkFile read_network(const Context& context, const Input& links, const Zones& zones,
                         const NetworkFileOptions& options = {});

enum class Attach : std::uint8_t {
  automatic,  ///< A zone is the node with its id, and walks if there is none.
  by_id,
  by_walking,
};

std::vector<Attachment> attach_zones(const Context& context, const NetworkFile& network,
                                     const Zones& zones, Attach how = Attach::automatic);

/// attach_by_walking, but refuses places that lie far from the network.
std::vector<Attachment> walk_to_network(const Context& context, const NetworkFile& network,
                                        const Places& places);

struct LineFileOptions {
  /// A table of ids and coordinates.
  Input stations{};
  Duration wait{};
  /// Needed unless the time columns' names give it.
  std::optional<Duration> unit{};
  PlaceOptions places{};
  DecimalMark decimal_mark = DecimalMark::detect;
  bool two_way = false;
};

/// Reads tables of links between stations, whose directions are as for a network.
RailLines read_lines(const Context& context, std::span<const Input> lines, const Zones& zones,
                     const LineFileOptions& options);

}  // namespace cityties
