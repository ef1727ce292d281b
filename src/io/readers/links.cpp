#include "io/readers/links.hpp"

#include <algorithm>
#include <utility>

#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "io/readers/id_checks.hpp"
#include "io/readers/id_columns.hpp"
#include "io/readers/link_directions.hpp"
#include "io/readers/places.hpp"
#include "io/readers/roles.hpp"

namespace cityties::io {

Nodes read_nodes(const Context& context, const Input& file, const Zones& zones,
                 const PlaceOptions& options, DecimalMark decimal_mark) {
  TableOptions table_options =
      options_for({roles::junction_id(), any_coordinate(options)}, decimal_mark);
  table_options.keep_projection = zones.places.coordinates == Coordinates::metres;
  const auto table = open_table(context, file, table_options);
  Columns columns(*table);
  const PlaceOptions place_options = columns_if_present(columns, options);
  const PlaceColumns place_columns =
      require_place_columns(columns, place_options, zones.places.coordinates);
  IdColumns id_columns(columns, roles::junction_id());
  const Records records(*table, id_columns.candidates(), place_columns.axes);
  ChosenIds ids = id_columns.require(context, records);
  Nodes nodes{.ids = std::move(ids.ids),
              .places = read_places(context, records, place_columns, place_options).places,
              .id_source = ids.source};
  require_same_kind(file, nodes.places, place_columns, zones);
  note(context, fmt::format("Read {} places from {}: {}.", records.size(), file.string(),
                            columns.describe()));
  return nodes;
}

LinkTable read_links(const Context& context, const Input& file, const PairColumnOptions& options,
                     PairKind kind, bool two_way, std::vector<std::string>& ids,
                     const std::string& ids_owner, UnusedOptions& unused) {
  const auto table = open_table(context, file, long_table_options(options));
  Columns columns(*table);
  const LinkDirections directions(columns, two_way);
  const auto [ends, time, unit] = find_long_columns(context, columns, options, kind, unused);
  std::vector<std::size_t> coded{ends[0], ends[1]};
  std::ranges::copy(directions.columns_to_read(), std::back_inserter(coded));
  const Records records(*table, {}, {time}, coded);

  if (ids_owner.empty()) {
    for (const std::size_t end : ends) {
      std::ranges::copy(records.filled_codes(end).texts, std::back_inserter(ids));
    }
    std::ranges::sort(ids);
    ids.erase(std::ranges::unique(ids).begin(), ids.end());
    check_gathered_ids(context, file, ids);
  }
  const IdIndex index(ids, ids_owner);
  const std::vector<std::uint32_t> from = records.positions(ends[0], index);
  const std::vector<std::uint32_t> to = records.positions(ends[1], index);
  const std::vector<double>& times = records.amounts(time);
  const double seconds_per_unit = std::chrono::duration<double>(unit).count();
  LinkTable read{.directions_are_stated = directions.are_stated()};
  for (std::size_t row = 0; row < records.size(); ++row) {
    read.links.push_back({from[row], to[row], times[row] * seconds_per_unit});
    if (read.links.back().seconds > max_link_seconds) {
      refuse("{}: {} is past the limit of {} s for a link. Check the unit, or remove closed links.",
             records.describe_cell(time, row), times[row], max_link_seconds);
    }
  }
  // OSMnx adds from and to beside u and v when it saves a street once for both directions.
  const bool is_undirected_export =
      columns.name(ends[0]) == "from" && std::ranges::count(table->header(), "u") > 0;
  directions.apply(context, records, is_undirected_export, read.links);
  if (const std::optional unread =
          directions.are_stated() ? std::nullopt : directions.find_unread_column()) {
    read.unread_direction_column = columns.name(*unread);
  }
  note(context, fmt::format("Read {} links in {} from {}: {}. {}", records.size(), unit_name(unit),
                            file.string(), columns.describe(),
                            read.directions_are_stated
                                ? fmt::format("{} ways back were added to two-way links.",
                                              read.links.size() - records.size())
                                : "Each runs one way."));
  return read;
}

}  // namespace cityties::io
