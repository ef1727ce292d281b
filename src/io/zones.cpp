#include <algorithm>
#include <numeric>
#include <optional>

#include "cityties/files.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/columns.hpp"
#include "io/numbers.hpp"
#include "io/places.hpp"
#include "io/records.hpp"

namespace cityties {
namespace {

using Column = std::optional<std::size_t>;

struct ZoneColumns {
  Column id;
  /// The unnamed index of a data frame, as the Python package passes it.
  Column frame_index;
  Column population;
  Column area;
  Column opportunities;
  Column city;
  Column group;
  std::optional<io::PlaceColumns> places;
};

std::vector<std::size_t> present(std::initializer_list<Column> columns) {
  std::vector<std::size_t> found;
  for (const Column column : columns) {
    if (column) {
      found.push_back(*column);
    }
  }
  return found;
}

/// Census tables lead with a column such as LSOA11CD or GEOID10.
bool leads_with_codes(const io::Records& records) {
  std::string name = io::plain_name(records.table().header().front());
  name.erase(name.find_last_not_of("0123456789") + 1);
  if (!name.ends_with("id") && !name.ends_with("cd") && !name.ends_with("code")) {
    return false;
  }
  const std::vector<std::string>& codes = records.texts(0);
  const io::IdIndex index(codes, "");
  return std::ranges::all_of(codes, [&](const std::string& code) {
    return !code.empty() && &codes[index.find(code)] == &code;
  });
}

std::string read_ids(const io::Records& records, Column id, Column frame_index, Zones& zones) {
  id = !id && leads_with_codes(records) ? 0 : id;
  id = id ? id : frame_index;
  zones.has_ids = id.has_value();
  if (id) {
    zones.file_ids = records.ids(*id);
    return fmt::format("ids in '{}'", records.table().header()[*id]);
  }
  for (std::size_t row = 1; row <= records.size(); ++row) {
    zones.file_ids.push_back(std::to_string(row));
  }
  return "numbered from 1, as no id column was found or named with --id-column";
}

/// Drops the rows that have no city.
std::string read_cities(io::Records& records, std::size_t column, Zones& zones) {
  const std::string& name = records.table().header()[column];
  std::erase_if(zones.file_rows,
                [&](std::uint32_t row) { return io::means_missing(records.texts(column)[row]); });
  if (zones.file_rows.empty()) {
    refuse("{}: column '{}' is blank throughout. Name another with --city-column.",
           zones.file.string(), name);
  }
  records.keep(zones.file_rows);
  zones.cities = records.labels(column);
  return fmt::format("; {} cities in '{}', skipping {} rows that have none",
                     zones.cities.names.size(), name, zones.file_ids.size() - records.size());
}

std::string read_population(const io::Records& records, std::size_t column, Zones& zones) {
  const std::string& name = records.table().header()[column];
  zones.population = records.amounts(column);
  const double people = std::reduce(zones.population.begin(), zones.population.end());
  if (people == 0) {
    refuse("{}: column '{}' is 0 throughout. Name another with --population-column.",
           zones.file.string(), name);
  }
  return fmt::format("; {:.10g} people in '{}'", people, name);
}

Zones read_columns(const Context& context, io::Table& table, const ZoneColumns& columns,
                   const ZoneFileOptions& options) {
  const std::optional<io::PlaceColumns> places = columns.places;
  io::Records records(table,
                      present({columns.id.value_or(0), columns.id ? Column() : columns.frame_index,
                               columns.city, columns.group}),
                      present({columns.population, columns.area, columns.opportunities,
                               places ? places->x : Column(), places ? places->y : Column()}));
  Zones zones{.file = table.file(), .file_rows = std::vector<std::uint32_t>(records.size())};
  std::iota(zones.file_rows.begin(), zones.file_rows.end(), 0);
  std::string read = read_ids(records, columns.id, columns.frame_index, zones);
  if (columns.city) {
    read += read_cities(records, *columns.city, zones);
  }
  zones.ids = pick(zones.file_ids, zones.file_rows);
  if (columns.population) {
    read += read_population(records, *columns.population, zones);
  }
  if (columns.area) {
    zones.area_km2 = records.amounts(*columns.area);
    read += fmt::format("; square kilometres in '{}'", table.header()[*columns.area]);
  }
  if (columns.opportunities) {
    zones.opportunities = records.amounts(*columns.opportunities);
    zones.opportunities_name = table.header()[*columns.opportunities];
  }
  if (columns.group) {
    zones.groups = records.labels(*columns.group);
  }
  if (places) {
    zones.places = io::read_places(records, *places, options.places);
    zones.outlines = io::read_outlines(records, zones.places);
    read +=
        fmt::format("; {} places in '{}' and '{}'",
                    zones.places.coordinates == Coordinates::degrees ? "geographic" : "projected",
                    table.header()[places->x], table.header()[places->y]);
  }
  note(context,
       fmt::format("Read {} zones from {}: {}.", records.size(), table.file().string(), read));
  return zones;
}

Zones read_strictly(const Context& context, const Input& file, const ZoneFileOptions& options) {
  const io::WantedColumn id{
      "id",
      {"id", "zone_id", "zone", "taz", "geoid", "id_hex", "hex_id", "h3", "code", "osmid"},
      "--id-column",
      options.id_column};
  const io::WantedColumn population{
      "population",
      {"population", "pop", "total_population", "totpop", "people", "residents"},
      "--population-column",
      options.population_column};
  const io::WantedColumn area{"area",
                              {"area_km2", "area_km²", "area_sq_km", "km2", "shape_area_km2"},
                              "--area-column",
                              options.area_column};
  const io::WantedColumn city{"city", {}, "--city-column", options.city_column};
  const io::WantedColumn group{"group", {}, "--by", options.group_column};
  const io::WantedColumn opportunities{
      "opportunities", {}, "--opportunities", options.opportunities_column};
  io::TableHints hints = io::hints_for(
      {id, population, area, city, io::usual_place_names(options.places)}, options.decimal_mark);
  hints.keep_projection = options.places.unit == CoordinateUnit::metres;
  hints.coarsen = options.coarsen;
  const auto table = io::open_table(file, hints);

  ZoneColumns columns{};
  columns.id = io::find_column(*table, id);
  columns.frame_index = io::find_column(*table, {"index", {"frame_index"}});
  columns.city = io::find_column(*table, city);
  columns.group = io::find_column(*table, group);
  columns.opportunities = io::find_column(*table, opportunities);
  if (options.needs_population) {
    columns.population = io::require_column(*table, population);
  }
  if (options.needs_area) {
    columns.area = io::require_column(*table, area);
  }
  if (options.needs_places != Need::no) {
    columns.places = io::find_place_columns(*table, options.places);
  }
  if (options.needs_places == Need::yes && !columns.places) {
    io::refuse_no_places(*table);
  }
  return read_columns(context, *table, columns, options);
}

}  // namespace

Zones read_zones(const Context& context, const Input& file, const ZoneFileOptions& options) {
  try {
    return read_strictly(context, file, options);
  } catch (const InputError& error) {
    if (options.needs_places != Need::if_sound) {
      throw;
    }
    ZoneFileOptions without_places = options;
    without_places.needs_places = Need::no;
    Zones zones = read_strictly(context, file, without_places);
    warn(context, fmt::format("There will be no maps. {}", error.what()));
    return zones;
  }
}

}  // namespace cityties
