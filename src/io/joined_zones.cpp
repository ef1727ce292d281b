// Files that add to the zones by id.

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "cityties/files.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/geojson.hpp"
#include "io/network.hpp"
#include "io/table.hpp"

namespace cityties {
namespace {

/// Where each of the zones is among another file's rows.
std::vector<std::uint32_t> rows_for(const Zones& zones, const Zones& other,
                                    std::string_view remedy) {
  const io::IdIndex index(other.ids, "the zones of " + other.file.string());
  return index.find_all(zones.ids, zones.file.string(), remedy);
}

bool is_json(const Input& file) {
  std::string start(64, ' ');
  std::ifstream(file.path()).read(start.data(), std::ssize(start));
  const std::size_t first = start.find_first_not_of(" \t\r\n\xef\xbb\xbf");
  return io::kind_of(file) == io::FileKind::text && first != std::string::npos &&
         start[first] == '{';
}

}  // namespace

void read_geometry(const Context& context, const Input& file, const ZoneFileOptions& options,
                   Zones& zones) {
  if (is_json(file)) {
    io::read_geojson(file.path(), zones);
    note(context, fmt::format("Read the zones' {} from {}.",
                              zones.outlines.empty() ? "places" : "outlines", file.string()));
    return;
  }
  const Zones located = read_zones(context, file,
                                   {.id_column = options.id_column,
                                    .places = {.unit = options.places.unit},
                                    .needs_population = false,
                                    .needs_places = Need::yes,
                                    .decimal_mark = options.decimal_mark});
  zones.places = located.places.select(rows_for(zones, located, "Give each zone a place."));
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
