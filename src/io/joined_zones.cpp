// Files that add to the zones by id.

#include <fmt/format.h>

#include <algorithm>

#include "cityties/files.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/places.hpp"

namespace cityties {
namespace {

/// Where each of the zones is among another file's rows.
std::vector<std::uint32_t> rows_for(const Zones& zones, const Zones& other,
                                    std::string_view remedy) {
  const io::IdIndex index(other.ids, "the zones of " + other.file.string());
  return index.find_all(zones.ids, zones.file.string(), remedy);
}

/// The column that names the most zones. Row numbers elsewhere may match as well as the ids do, so
/// the one called id, or else the first, wins among equals.
std::size_t best_id_column(const io::Records& records, const Zones& zones) {
  const io::IdIndex index(zones.ids, "");
  const std::vector<std::string>& header = records.table().header();
  return std::ranges::max(indices_below(header.size()), {}, [&](std::size_t column) {
    std::vector<bool> matched(zones.ids.size());
    for (const std::string& id : records.texts(column)) {
      if (const std::uint32_t zone = index.find(id); zone != io::IdIndex::unknown) {
        matched[zone] = true;
      }
    }
    return std::pair(std::ranges::count(matched, true), io::plain_name(header[column]) == "id");
  });
}

}  // namespace

void read_geometry(const Context& context, const Input& file, const ZoneFileOptions& options,
                   Zones& zones) {
  const PlaceOptions by_usual_names{.unit = options.places.unit};
  io::TableHints hints =
      io::hints_for({io::usual_place_names(by_usual_names)}, options.decimal_mark);
  hints.keep_projection = zones.places.empty() ? options.places.unit == CoordinateUnit::metres
                                               : zones.places.coordinates == Coordinates::metres;
  const auto table = io::open_table(file, hints);
  const auto columns = io::find_place_columns(*table, by_usual_names, zones.places.coordinates);
  if (!columns) {
    io::refuse_no_places(*table);
  }
  io::Records records(*table,
                      collect<std::size_t>(indices_below(table->header().size()), std::identity()),
                      {columns->x, columns->y});
  const std::size_t id = best_id_column(records, zones);
  const io::IdIndex index(records.ids(id), "the features of " + file.string());
  records.keep(
      index.find_all(zones.ids, zones.file.string(), "Give each zone a feature with its id."));

  Places places = io::read_places(records, *columns, by_usual_names);
  std::vector<Outline> outlines = io::read_outlines(records, places);
  if (outlines.empty() || zones.places.empty()) {
    zones.places = std::move(places);
  } else if (zones.places.coordinates != places.coordinates) {
    refuse(
        "One of {} and {} is in degrees and the other is projected. Give both the same "
        "coordinates.",
        file.string(), zones.file.string());
  }
  zones.outlines = std::move(outlines);
  note(context, fmt::format("Read the zones' {} from {}, by '{}'.",
                            zones.outlines.empty() ? "places" : "outlines", file.string(),
                            table->header()[id]));
}

Zones read_changed_zones(const Context& context, const Input& file, ZoneFileOptions options,
                         const Zones& base) {
  options.needs_places = Need::no;
  options.group_column.clear();
  const Zones changed = read_zones(context, file, options);
  rows_for(changed, base, "Add new zones to the base too, with a population of 0.");
  const std::vector<std::uint32_t> rows =
      rows_for(base, changed, "Give every zone, changed or not.");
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
