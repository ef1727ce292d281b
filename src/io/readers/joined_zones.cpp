// Files that add to the zones by id.

#include <fmt/format.h>

#include <algorithm>

#include "cityties/files.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/readers/id_columns.hpp"
#include "io/readers/place_checks.hpp"
#include "io/readers/places.hpp"
#include "io/readers/roles.hpp"
#include "io/readers/row_order.hpp"

namespace cityties {
namespace {

/// Where each of the zones is among another file's rows.
std::vector<std::uint32_t> rows_for(const Zones& zones, const Zones& other,
                                    std::string_view remedy) {
  const io::IdIndex index(other.ids, "the zones of " + other.file.string());
  return index.find_all(zones.ids, zones.file.string(), remedy);
}

void require_one_reading(const Zones& zones, const Input& file, const io::IdIndex& index) {
  io::require_one_reading(
      zones, file, [&](const std::string& id) { return index.find(id) != io::IdIndex::unknown; });
}

/// The columns of a file of geometry that may hold the zones' ids. An option that names one leaves
/// no other.
std::vector<std::size_t> join_candidates(io::Columns& columns, const ZoneFileOptions& options) {
  if (!options.geometry_id_column.empty()) {
    return {columns.require(
        io::roles::named_by("geometry_id_column", "ids", options.geometry_id_column))};
  }
  if (const io::Role given = io::roles::zone_id(options.id_column);
      !options.id_column.empty() && columns.has(given)) {
    return {columns.require(given)};
  }
  return columns.left().empty() ? std::vector{columns.require(io::roles::zone_id(""))}
                                : columns.left();
}

/// Codes cannot match by chance, so a column that has them all is the one. Numbers can, so the
/// column must also be named as ids, or be the only one that could be meant.
std::size_t choose_join_column(const io::Columns& columns, const io::Records& records,
                               const std::vector<std::size_t>& candidates, const Zones& zones) {
  std::vector<std::size_t> named = zones.has_ids
                                       ? columns.matches(io::roles::zone_id(zones.id_source.column))
                                       : std::vector<std::size_t>();
  named = named.empty() ? columns.matches(io::roles::zone_id("")) : named;
  const auto is_named = [&](std::size_t column) { return std::ranges::count(named, column) > 0; };
  const auto is_numbering = [&](std::size_t column) {
    return !is_named(column) && (io::names_row_numbers(columns.name(column)) ||
                                 io::are_row_numbers(records.texts(column)));
  };
  // Each different way of matching the zones to rows, and a column that gives it.
  std::vector<std::vector<std::uint32_t>> joins;
  std::vector<std::size_t> joining;
  std::vector<std::size_t> by_preference = candidates;
  std::ranges::stable_partition(by_preference, std::not_fn(is_numbering));
  std::ranges::stable_partition(by_preference, is_named);
  std::size_t closest = by_preference.front();
  std::ptrdiff_t fewest_missing = std::ssize(zones.ids);
  for (const std::size_t column : by_preference) {
    const io::IdIndex index(records.texts(column), "");
    auto rows = collect<std::uint32_t>(zones.ids, [&](const auto& id) { return index.find(id); });
    const std::ptrdiff_t missing = std::ranges::count(rows, io::IdIndex::unknown);
    if (missing < fewest_missing && named.empty()) {
      closest = column;
      fewest_missing = missing;
    }
    const bool gives_way = !named.empty() && is_numbering(column);
    if (missing == 0 && !gives_way && std::ranges::count(joins, rows) == 0) {
      joins.push_back(std::move(rows));
      joining.push_back(column);
    }
  }
  if (joining.empty()) {
    return closest;  // whose ids the message on the mismatch will show
  }
  const io::Role role = io::roles::named_by("geometry_id_column", "ids", "");
  if (joining.size() > 1) {
    columns.refuse_several(role, joining);
  }
  if (is_numbering(joining.front()) && !is_numbering(by_preference.front())) {
    columns.refuse_several(role, std::array{by_preference.front(), joining.front()});
  }
  return joining.front();
}

}  // namespace

void read_geometry(const Context& context, const Input& file, const ZoneFileOptions& options,
                   Zones& zones) {
  io::TableOptions table_options = io::options_for(
      {io::any_coordinate(options.places), io::roles::zone_id(options.geometry_id_column)},
      options.decimal_mark);
  table_options.keep_projection = zones.places.empty()
                                      ? options.places.unit == CoordinateUnit::metres
                                      : zones.places.coordinates == Coordinates::metres;
  const auto table = io::open_table(context, file, table_options);
  io::Columns columns(*table);
  const PlaceOptions place_options =
      zones.places.empty() ? options.places : io::columns_if_present(columns, options.places);
  const io::PlaceColumns place_columns =
      io::require_place_columns(columns, place_options, zones.places.coordinates);
  const std::vector<std::size_t> candidates = join_candidates(columns, options);
  io::Records records(*table, candidates, place_columns.axes);
  const std::size_t id = candidates.size() == 1
                             ? candidates.front()
                             : choose_join_column(columns, records, candidates, zones);
  columns.take(id, "ids");
  const io::IdIndex index(
      records.ids(id), fmt::format("the features of {} by '{}'", file.string(), columns.name(id)));
  const std::vector<std::uint32_t> rows = index.find_all(
      zones.ids, zones.file.string(),
      "Give each zone a feature with its id, or name their column with `geometry_id_column`.");
  require_one_reading(zones, file, index);
  records.keep(rows);
  zones.geometry_id_source = records.source(id);

  io::TablePlaces read = io::read_places(context, records, place_columns, place_options);
  if (read.unit_is_assumed) {
    io::check_extent(file, read.places, zones.population);
  }
  if (read.outlines.empty() || zones.places.empty()) {
    zones.places = std::move(read.places);
  } else {
    io::require_same_kind(file, read.places, place_columns, zones);
  }
  zones.outlines = std::move(read.outlines);
  zones.coordinate_system = std::move(read.system);
  note(context, fmt::format("Read the zones' {} from {}: {}.",
                            zones.outlines.empty() ? "places" : "outlines", file.string(),
                            columns.describe()));
}

Zones read_changed_zones(const Context& context, const Input& file, ZoneFileOptions options,
                         const Zones& base) {
  options.needs_places = Need::no;
  options.group_column.clear();
  const Zones changed = read_zones(context, file, options);
  rows_for(changed, base, "Add new zones to the base too, with a population of 0.");
  const std::vector<std::uint32_t> rows =
      rows_for(base, changed, "Give every zone, changed or not.");
  if (io::go_by_position(base.id_source, base.file_ids) &&
      io::go_by_position(changed.id_source, changed.file_ids)) {
    io::check_same_order(context, base.file, file, options);
  }
  // Where the two files' other ids pair the rows in the same way, it is no matter which are meant.
  const auto agrees = [&](const IdColumn& other) {
    return std::ranges::any_of(changed.other_ids, [&](const IdColumn& same) {
      return same.name == other.name &&
             pick(pick(same.ids, changed.file_rows), rows) == pick(other.ids, base.file_rows);
    });
  };
  if (base.other_ids.size() != changed.other_ids.size() ||
      !std::ranges::all_of(base.other_ids, agrees)) {
    require_one_reading(base, file, io::IdIndex(changed.file_ids, ""));
    require_one_reading(changed, base.file, io::IdIndex(base.file_ids, ""));
    for (const IdColumn& other : changed.other_ids) {
      require_one_reading(base, file, io::IdIndex(other.ids, ""));
    }
  }
  note(context,
       fmt::format("Only people and opportunities are taken from {}; places are the base's.",
                   file.string()));
  return {.file = file,
          .ids = base.ids,
          .population = pick(changed.population, rows),
          .opportunities = changed.opportunities.empty() ? changed.opportunities
                                                         : pick(changed.opportunities, rows)};
}

}  // namespace cityties
