#include "io/readers/links.hpp"

#include <boost/unordered/unordered_flat_set.hpp>

#include <algorithm>
#include <utility>

#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/text.hpp"
#include "core/vectors.hpp"
#include "io/readers/id_checks.hpp"
#include "io/readers/id_columns.hpp"
#include "io/readers/places.hpp"
#include "io/readers/roles.hpp"

namespace cityties::io {
namespace {

enum class Direction : std::uint8_t { forward, backward, both };

/// As OSMnx, OpenStreetMap and GMNS write `oneway` and `directed`.
std::optional<Direction> parse_direction(const std::string& text) {
  const std::string word = lowercase(as_plain_number(text));
  if (word == "true" || word == "yes" || word == "1") {
    return Direction::forward;
  }
  if (word == "false" || word == "no" || word == "0") {
    return Direction::both;
  }
  const bool is_backward = word == "-1" || word == "-1.0" || word == "reverse";
  return is_backward ? std::optional(Direction::backward) : std::nullopt;
}

std::vector<Direction> read_directions(const Records& records, std::size_t column) {
  const auto& [texts, codes] = records.coded(column);
  auto parsed = collect<std::optional<Direction>>(texts, parse_direction);
  // OpenStreetMap marks only the streets that are one-way.
  const bool blank_is_two_way = plain_name(records.table().header()[column]) == "oneway" &&
                                std::ranges::count(parsed, Direction::forward) > 0;
  return collect<Direction>(indices_below(codes.size()), [&](std::size_t row) {
    const std::string& text = texts[codes[row]];
    const std::optional<Direction> direction =
        text.empty() && blank_is_two_way ? Direction::both : parsed[codes[row]];
    if (!direction) {
      refuse(
          "{}: '{}' does not say whether the link is one-way. Write true or false, or add "
          "`two_way` if every link runs both ways.",
          records.describe_cell(column, row), text);
    }
    return *direction;
  });
}

/// A two-way link whose way back has a row of its own keeps that row's time, unless the table is
/// known to list each street once.
void add_ways_back(std::span<const Direction> directions, bool lists_each_once,
                   std::vector<Link>& links) {
  boost::unordered_flat_set<std::pair<std::uint32_t, std::uint32_t>> listed;
  for (std::size_t row = 0; row < directions.size() && !lists_each_once; ++row) {
    if (directions[row] == Direction::both) {
      listed.emplace(links[row].from, links[row].to);
    }
  }
  for (std::size_t row = 0; row < directions.size(); ++row) {
    const Link back{links[row].to, links[row].from, links[row].seconds};
    if (directions[row] == Direction::backward) {
      links[row] = back;
    } else if (directions[row] == Direction::both && !listed.contains({back.from, back.to})) {
      links.push_back(back);
    }
  }
}

}  // namespace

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
                     bool two_way, std::vector<std::string>& ids, const std::string& ids_owner,
                     UnusedOptions& unused) {
  const auto table = open_table(context, file, long_table_options(options));
  Columns columns(*table);
  const std::vector<std::size_t> direction =
      if_present(two_way ? std::nullopt : columns.find(roles::direction()));
  const auto [ends, time, unit] = find_long_columns(columns, options, UsualUnit::none, unused);
  std::vector<std::size_t> coded{ends[0], ends[1]};
  std::ranges::copy(direction, std::back_inserter(coded));
  const Records records(*table, {}, {time}, coded);

  if (ids_owner.empty()) {
    for (const std::size_t end : ends) {
      std::ranges::copy(records.filled_codes(end).texts, std::back_inserter(ids));
    }
    std::ranges::sort(ids);
    ids.erase(std::ranges::unique(ids).begin(), ids.end());
    check_ids(context, file, ids);
  }
  const IdIndex index(ids, ids_owner);
  const std::vector<std::uint32_t> from = records.positions(ends[0], index);
  const std::vector<std::uint32_t> to = records.positions(ends[1], index);
  const std::vector<double>& times = records.amounts(time);
  const double seconds_per_unit = std::chrono::duration<double>(unit).count();
  LinkTable read{.directions_are_stated = two_way || !direction.empty()};
  for (std::size_t row = 0; row < records.size(); ++row) {
    read.links.push_back({from[row], to[row], times[row] * seconds_per_unit});
    if (read.links.back().seconds > max_link_seconds) {
      refuse("{}: {} is past the limit of {} s for a link. Check the unit, or remove closed links.",
             records.describe_cell(time, row), times[row], max_link_seconds);
    }
  }
  if (read.directions_are_stated) {
    // OSMnx adds from and to beside u and v when it saves a street once for both directions.
    const bool is_undirected_export =
        columns.name(ends[0]) == "from" && std::ranges::count(table->header(), "u") > 0;
    add_ways_back(two_way ? std::vector(records.size(), Direction::both)
                          : read_directions(records, direction.front()),
                  is_undirected_export, read.links);
  }
  for (const std::size_t column : columns.left()) {
    if (has_word(columns.name(column), "direction dir way twoway bidirectional reverse ba")) {
      read.unread_direction_column = columns.name(column);
    }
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
