// The inputs of embed, locate and spread.

#include <algorithm>
#include <cmath>

#include "cityties/spread.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/readers/amount_checks.hpp"
#include "io/readers/id_checks.hpp"
#include "io/readers/id_columns.hpp"
#include "io/readers/node_pairs.hpp"
#include "io/readers/square_table.hpp"

namespace cityties {
namespace {

Array read_square_distances(const Context& context, io::Table& table, NodeTable& nodes) {
  const std::string file = table.file().string();
  if (nodes.file.empty()) {
    nodes = {.file = file, .ids = io::ids_of_square_table(table)};
    io::check_ids(context, table.file(), nodes.ids);
  }
  const std::size_t points = nodes.ids.size();
  require_memory(context, 1.0 * sizeof(double) * points * points, "The distances");
  const auto distances = std::make_shared<std::vector<double>>(points * points);
  std::vector<std::size_t> cells(points);
  io::read_square_table(
      context, table, io::IdIndex(nodes.ids, "the nodes of " + nodes.file),
      {.long_columns = "origin, destination and distance",
       .take_row = [&](std::uint32_t origin, std::span<const std::uint32_t> destinations,
                       std::span<double> values) {
         cells[origin] += values.size();
         for (std::size_t i = 0; i < values.size(); ++i) {
           (*distances)[origin * points + destinations[i]] = values[i];
         }
       }});
  for (std::size_t node = 0; node < points; ++node) {
    if (cells[node] != points) {
      refuse(
          "{} is not square: '{}' has {} distances, not {}. Give each id one row and one column.",
          file, nodes.ids[node], cells[node], points);
    }
  }
  return {.values = std::span<const double>(*distances),
          .rows = points,
          .columns = points,
          .owner = distances};
}

/// From a table with a row per node. The origin needs none.
std::vector<double> read_per_node(const Context& context, io::Table& table, const io::Role& role,
                                  const NodeTable& nodes, std::uint32_t origin,
                                  const NetworkColumns& names) {
  io::Columns columns(table);
  // The name given for the nodes' ids holds here too, if this table has it.
  const io::Role given_id = io::roles::node_id(names.id);
  io::IdColumns id_columns(columns, columns.has(given_id) ? given_id : io::roles::node_id(""));
  if (!id_columns.candidates().empty()) {
    columns.take(id_columns.candidates().front(), "ids");
  }
  const std::size_t column = columns.require(role);
  const io::Records records(table, id_columns.candidates(), {column});
  const std::vector<std::uint32_t> found =
      io::IdIndex(nodes.ids, "the nodes of " + nodes.file)
          .find_all(id_columns.require(context, records).ids, table.file().string(),
                    "Add them there, or remove them here.");
  std::vector<double> values(nodes.ids.size(), NAN);
  values[origin] = 0;
  for (std::size_t row = 0; const double amount : records.amounts(column)) {
    values[found[row++]] = amount;
  }
  std::vector<std::uint32_t> missing = indices_below(values.size());
  std::erase_if(missing, [&](std::size_t node) { return !std::isnan(values[node]); });
  if (!missing.empty()) {
    refuse("{} has no row for {} of {}. Give every node its '{}', even if that is 0.",
           table.file().string(), io::quote_some(pick(nodes.ids, missing)), nodes.file,
           table.header()[column]);
  }
  note(context, fmt::format("Read {} nodes from {}: {}.", records.size(), table.file().string(),
                            columns.describe()));
  return values;
}

bool repeats_a_pair(std::span<const std::vector<std::uint32_t>> ends) {
  auto pairs = collect<std::pair<std::uint32_t, std::uint32_t>>(
      indices_below(ends[0].size()),
      [&](std::size_t row) { return std::pair(ends[0][row], ends[1][row]); });
  std::ranges::sort(pairs);
  return std::ranges::adjacent_find(pairs) != pairs.end();
}

}  // namespace

std::vector<Flow> read_flows(const Context& context, const Input& file, NodeTable& nodes,
                             const NetworkColumns& columns) {
  io::PairedTable pairs(context, file, columns);
  const std::size_t amount = pairs.columns.require(io::roles::flow(columns.amount));
  const io::Records records(*pairs.table, {}, {amount}, pairs.ends);
  const auto found = io::find_nodes(context, records, pairs.ends, nodes);
  const std::vector<double>& amounts = records.amounts(amount);
  // Days matter only if a pair has several rows, which are added up.
  if (!columns.day.empty() || (!pairs.columns.left().empty() && repeats_a_pair(found))) {
    pairs.columns.find(io::roles::flow_day(columns.day));
  }
  note(context, fmt::format("Read {} flows from {}: {}.", records.size(), file.string(),
                            pairs.columns.describe()));
  auto flows = collect<Flow>(indices_below(records.size()), [&](std::size_t row) {
    return Flow{found[0][row], found[1][row], amounts[row]};
  });
  io::check_flows(context, file, flows, nodes.ids);
  return flows;
}

std::vector<double> read_flows_with(const Context& context, const Input& file, NodeTable& nodes,
                                    std::uint32_t origin, const NetworkColumns& columns) {
  const auto [first, second] = io::roles::origin_and_destination(columns.first, columns.second);
  const io::Role flow = io::roles::flow(columns.amount);
  const auto table = io::open_table(
      context, file,
      io::options_for({first, second, io::roles::node_id(columns.id), flow}, columns.decimal_mark));
  if (const io::Columns found(*table);
      found.has(first) || found.has(second) || !(columns.first + columns.second).empty()) {
    return flows_with(origin, nodes.ids.size(), read_flows(context, file, nodes, columns));
  }
  return read_per_node(context, *table, flow, nodes, origin, columns);
}

std::vector<double> read_cases(const Context& context, const Input& file, const NodeTable& nodes,
                               std::uint32_t origin, const std::string& column,
                               const NetworkColumns& columns) {
  const io::Role cases = io::roles::cases(column);
  const auto table = io::open_table(
      context, file,
      io::options_for({io::roles::node_id(columns.id), cases}, columns.decimal_mark));
  return read_per_node(context, *table, cases, nodes, origin, columns);
}

std::optional<Array> read_distance_matrix(const Context& context, const Input& file,
                                          NodeTable& nodes, const NetworkColumns& columns,
                                          bool has_weights) {
  const auto checked = [&](Array matrix) {
    if (!has_weights) {
      io::check_distances(context, file, matrix);
    }
    return matrix;
  };
  const io::Source source = io::identify(file);
  const bool names_columns =
      !(columns.first + columns.second + columns.amount + columns.weight).empty();
  if (source.format == io::Format::array) {
    if (names_columns) {
      refuse("{} is an array, which has no named columns. Drop the options that name them.",
             file.string());
    }
    return checked(read_array(file));
  }
  const auto [origin, destination] = io::roles::origin_and_destination("", "");
  const auto table =
      io::open_table(context, source, io::options_for({origin, destination}, columns.decimal_mark));
  if (const io::Columns found(*table); names_columns || !table->may_lack_header() ||
                                       found.has(io::roles::distance("")) ||
                                       (found.has(origin) && found.has(destination))) {
    return std::nullopt;
  }
  return checked(read_square_distances(context, *table, nodes));
}

std::vector<WeightedPair> read_distances(const Context& context, const Input& file,
                                         NodeTable& nodes, const NetworkColumns& columns) {
  io::PairedTable pairs(context, file, columns);
  const std::size_t distance = pairs.columns.require(io::roles::distance(columns.amount));
  const std::size_t weight =
      pairs.columns.find(io::roles::distance_weight(columns.weight)).value_or(distance);
  const io::Records records(*pairs.table, {}, {distance, weight}, pairs.ends);
  const auto found = io::find_nodes(context, records, pairs.ends, nodes);
  note(context, fmt::format("Read {} distances from {}: {}.", records.size(), file.string(),
                            pairs.columns.describe()));
  auto distances = collect<WeightedPair>(indices_below(records.size()), [&](std::size_t row) {
    const double given = records.numbers(distance)[row];
    const double trust = weight != distance ? records.numbers(weight)[row] : 1;
    return WeightedPair{found[0][row], found[1][row], given, std::isnan(given) ? 0 : trust};
  });
  io::check_distances(context, file, distances);
  return distances;
}

Visitors read_visits(const Context& context, const Input& file, NodeTable& places,
                     const NetworkColumns& columns) {
  io::PairedTable pairs(context, file, io::roles::user_and_place(columns.first, columns.second),
                        columns.decimal_mark);
  const std::optional count = pairs.columns.find(io::roles::visit_count(columns.amount));
  const io::Records records(*pairs.table, {}, io::if_present(count), pairs.ends);
  std::vector<std::uint32_t> rows = indices_below(records.size());
  if (count) {
    std::erase_if(
        rows, [&counts = records.amounts(*count)](std::size_t row) { return counts[row] == 0; });
  }
  NodeTable users;
  const auto user_of =
      pick(io::find_nodes(context, records, std::span(pairs.ends).first(1), users)[0], rows);
  const auto place_of =
      pick(io::find_nodes(context, records, std::span(pairs.ends).last(1), places)[0], rows);

  std::vector<std::uint32_t> position(places.ids.size());
  for (const std::uint32_t place : place_of) {
    position[place] = 1;
  }
  std::vector<std::uint32_t> visited = indices_below(position.size());
  std::erase_if(visited, [&](std::size_t place) { return position[place] == 0; });
  std::exclusive_scan(position.begin(), position.end(), position.begin(), 0U);
  note(context,
       fmt::format("Read {} visits by {} users to {} places from {}: {}.", rows.size(),
                   users.ids.size(), visited.size(), file.string(), pairs.columns.describe()));
  places = places.select(visited);
  return {users.ids.size(), visited.size(),
          collect<Visit>(indices_below(rows.size()), [&](std::size_t row) {
            return Visit{user_of[row], position[place_of[row]]};
          })};
}

}  // namespace cityties
