#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "cityties/files.hpp"
#include "core/doubts.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/text.hpp"
#include "core/vectors.hpp"
#include "io/formats/numbers.hpp"
#include "io/readers/id_checks.hpp"
#include "io/readers/id_columns.hpp"
#include "io/readers/place_checks.hpp"
#include "io/readers/places.hpp"
#include "io/readers/roles.hpp"

namespace cityties {
namespace {

using Column = std::optional<std::size_t>;

struct ZoneColumns {
  Column population;
  /// If an area is needed and no column has it, the shapes give it.
  Column area;
  Column opportunities;
  Column city;
  Column group;
  std::optional<io::PlaceColumns> places;
};

ZoneColumns find_columns(io::Columns& columns, const ZoneFileOptions& options) {
  namespace roles = io::roles;
  ZoneColumns found{};
  if (options.needs_population) {
    found.population = columns.require(roles::population(options.population_column));
  }
  found.city = columns.find(roles::named_by("city_column", "cities", options.city_column));
  found.group = columns.find(roles::named_by("by", "groups", options.group_column));
  found.opportunities =
      columns.find(roles::named_by("opportunities", "opportunities", options.opportunities_column));
  const PlaceOptions places =
      options.has_geometry_file ? io::columns_if_present(columns, options.places) : options.places;
  if (options.needs_places == Need::yes) {
    found.places = io::require_place_columns(columns, places);
  } else if (options.needs_places != Need::no) {
    found.places = io::find_place_columns(columns, places);
  }
  if (options.needs_area) {
    const io::Role area = roles::area(options.area_column);
    found.area = columns.table().shapes() != nullptr ? columns.find(area) : columns.require(area);
  }
  return found;
}

std::vector<std::size_t> with_present(std::vector<std::size_t> columns,
                                      std::initializer_list<Column> more) {
  for (const Column column : more) {
    if (column) {
      columns.push_back(*column);
    }
  }
  return columns;
}

/// A row that holds as many people as all the others is left out if its labels say that it is a
/// total or are blank. With another label it is questioned, unless so few rows could add up by
/// chance.
void drop_totals(const Context& context, io::Records& records, std::size_t population,
                 std::span<const std::size_t> label_columns) {
  constexpr std::size_t least_rows_to_tell = 6;
  const std::vector<double> people =
      collect(records.numbers(population), [](double one) { return one > 0 ? one : 0; });
  const std::size_t largest = std::ranges::max_element(people) - people.begin();
  const double others = std::reduce(people.begin(), people.end()) - people[largest];
  const auto labels = collect<std::string>(
      label_columns, [&](std::size_t column) { return lowercase(records.texts(column)[largest]); });
  const bool is_labelled = std::ranges::any_of(labels, io::names_a_total);
  const std::size_t inhabited = records.size() - std::ranges::count(people, 0);
  // Published counts are rounded or blurred, so a total may be a little off. The fewer the rows,
  // the likelier it is that one comes near the sum of the others by chance.
  const double tolerance = is_labelled || inhabited >= 2 * least_rows_to_tell ? 0.01 : 0.001;
  const double difference = std::abs(people[largest] - others);
  if (others == 0 || difference > tolerance * others) {
    return;
  }
  const bool is_exact = difference <= 1e-9 * others;
  const bool is_blank = !labels.empty() && labels.front().empty();
  const std::string where = records.describe_cell(population, largest);
  if (is_labelled || (is_blank && is_exact)) {
    note(context, fmt::format("{} is the total of the others, and is no zone.", where));
    std::vector<std::uint32_t> rows = indices_below(records.size());
    std::erase(rows, largest);
    records.keep(rows);
  } else if (inhabited >= least_rows_to_tell) {
    question(context, Doubt::totals,
             fmt::format("{} is {}the total of all the other rows, so it seems to be no zone.",
                         where, is_exact ? "" : "about "),
             "Remove that row.");
  }
}

/// Drops the rows that have no city.
std::string read_cities(const Context& context, io::Records& records, std::size_t column,
                        Zones& zones) {
  const std::string& name = records.table().header()[column];
  std::erase_if(zones.file_rows,
                [&](std::size_t row) { return records.texts(column)[row].empty(); });
  if (zones.file_rows.empty()) {
    refuse("{}: column '{}' is blank throughout. Name another with `city_column`.",
           zones.file.string(), name);
  }
  records.keep(zones.file_rows);
  zones.cities = records.labels(column);
  const std::vector<std::string>& cities = zones.cities.names;
  if (const auto odd = std::ranges::find_if(cities, io::means_missing); odd != cities.end()) {
    warn(context, fmt::format("{}: '{}' in column '{}' is counted as a city. If it means that a "
                              "row has none, leave those cells blank.",
                              zones.file.string(), *odd, name));
  }
  return fmt::format(" and {} cities, skipping {} rows that have none", cities.size(),
                     zones.file_ids.size() - records.size());
}

std::string read_population(const io::Records& records, std::size_t column, Zones& zones) {
  zones.population = records.amounts(column);
  const double people = std::reduce(zones.population.begin(), zones.population.end());
  if (people == 0) {
    refuse("{}: column '{}' is 0 throughout. Name another with `population_column`.",
           zones.file.string(), records.table().header()[column]);
  }
  return fmt::format(" with {:.10g} people", people);
}

std::vector<double> areas_of_shapes(const io::Records& records, const io::Shapes& shapes) {
  return collect(indices_below(records.size()), [&](std::size_t row) {
    const double area = shapes.area_km2[records.row_number(row) - 1];
    if (std::isnan(area)) {
      refuse("{}, row {} has no polygon to give its area. Name a column with `area_column`.",
             records.table().file().string(), records.row_number(row));
    }
    return area;
  });
}

void read_opportunities(io::Records& records, std::size_t column, bool blanks_are_zero,
                        Zones& zones) {
  if (blanks_are_zero) {
    records.fill_blanks(column, 0);
  }
  zones.opportunities =
      records.amounts(column, "Fill it in, or add `blank_opportunities=zero` if there are none.");
  zones.opportunities_name = records.table().header()[column];
}

Zones read_table(const Context& context, io::Table& table, const ZoneFileOptions& options) {
  io::Columns columns(table);
  const ZoneColumns found = find_columns(columns, options);
  io::IdColumns id_columns(columns, io::roles::zone_id(options.id_column));
  // A total says so among its ids, its name or its first cell.
  std::vector<std::size_t> labels = id_columns.candidates();
  std::ranges::copy(columns.matches(io::roles::place_name()), std::back_inserter(labels));
  labels = with_present(labels, {table.is_incidental(0) ? Column() : 0});
  io::Records records(table, with_present(labels, {found.city, found.group}),
                      with_present(found.places ? found.places->axes : std::vector<std::size_t>(),
                                   {found.population, found.area, found.opportunities}));
  if (found.population) {
    drop_totals(context, records, *found.population, labels);
  }

  io::ChosenIds ids = id_columns.choose(context, records);
  id_columns.require_no_hidden_repeats(records, ids);
  Zones zones{.file = table.file(),
              .has_ids = !ids.source.column.empty(),
              .file_ids = std::move(ids.ids),
              .file_rows = indices_below(records.size()),
              .id_source = std::move(ids.source),
              .other_ids = std::move(ids.others)};
  const std::string cities = found.city ? read_cities(context, records, *found.city, zones) : "";
  zones.ids = pick(zones.file_ids, zones.file_rows);
  const std::string people =
      found.population ? read_population(records, *found.population, zones) : "";
  if (options.needs_area) {
    zones.area_km2 =
        found.area ? records.amounts(*found.area) : areas_of_shapes(records, *table.shapes());
  }
  if (found.opportunities) {
    read_opportunities(records, *found.opportunities, options.blank_opportunities_are_zero, zones);
  }
  if (found.group) {
    zones.groups = records.labels(*found.group);
  }
  std::string assumed = zones.has_ids ? "" : " They are numbered from 1, as they have no ids.";
  if (found.places) {
    io::TablePlaces read = io::read_places(context, records, *found.places, options.places);
    if (read.unit_is_assumed) {
      io::check_extent(zones.file, read.places, zones.population);
      assumed += " Their coordinates are taken as metres.";
    } else if (const io::Shapes* shapes = found.places->shapes; shapes != nullptr &&
                                                                table.options().keep_projection &&
                                                                !shapes->distortion.empty()) {
      assumed += fmt::format(" {}, so longitude and latitude are used.", shapes->distortion);
    }
    zones.places = std::move(read.places);
    zones.outlines = std::move(read.outlines);
    zones.coordinate_system = std::move(read.system);
  }
  note(context, fmt::format("Read {} zones{}{} from {}: {}.{}", records.size(), people, cities,
                            table.file().string(), columns.describe(), assumed));
  return zones;
}

}  // namespace

Zones read_zones(const Context& context, const Input& file, const ZoneFileOptions& options) {
  namespace roles = io::roles;
  const io::Source source = io::identify(file);
  if (options.coarsen != 1 && source.format != io::Format::raster) {
    refuse("{} is no raster, so it has no pixels to sum. Drop `coarsen`.", file.string());
  }
  io::TableOptions table_options = io::options_for(
      {roles::zone_id(options.id_column), roles::population(options.population_column),
       roles::area(options.area_column), roles::city(options.city_column),
       io::any_coordinate(options.places)},
      options.decimal_mark);
  table_options.keep_projection = options.places.unit == CoordinateUnit::metres;
  table_options.coarsen = options.coarsen;
  const auto table = io::open_table(context, source, table_options);
  try {
    return read_table(context, *table, options);
  } catch (const InputError& error) {
    if (options.needs_places != Need::if_sound) {
      throw;
    }
    ZoneFileOptions without_places = options;
    without_places.needs_places = Need::no;
    Zones zones = read_table(context, *table, without_places);
    warn(context, fmt::format("There will be no maps. {}", error.what()));
    return zones;
  }
}

}  // namespace cityties
