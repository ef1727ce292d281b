// The inputs of embed, locate and spread.

#include <algorithm>
#include <cmath>

#include "cityties/spread.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/node_pairs.hpp"
#include "io/square_table.hpp"

namespace cityties {
namespace {

io::WantedColumn wanted_flow(const NetworkColumns& columns) {
  return {"flow",
          {"flow", "flows", "outflow", "count", "trips", "commuters", "weight", "volume", "value"},
          "--flow-column",
          columns.amount};
}

io::WantedColumn wanted_distance(const NetworkColumns& columns) {
  return {"distance", {"distance", "dissimilarity", "dist"}, "--distance-column", columns.amount};
}

Array read_square_distances(const Context& context, io::CsvTable& table, NodeTable& nodes) {
  const std::string file = table.file().string();
  if (nodes.file.empty()) {
    nodes = {.file = file, .ids = io::ids_of_square_table(table)};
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
std::vector<double> read_per_node(const Context& context, io::Table& table, std::size_t column,
                                  const NodeTable& nodes, std::uint32_t origin,
                                  const NetworkColumns& columns) {
  const std::size_t id = io::require_column(table, io::wanted_node(columns));
  const io::Records records(table, {id}, {column});
  const std::vector<std::uint32_t> found =
      io::IdIndex(nodes.ids, "the nodes of " + nodes.file)
          .find_all(records.ids(id), table.file().string(), "Add them there, or remove them here.");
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
  note(context, fmt::format("Read '{}' of {} nodes from {}.", table.header()[column],
                            records.size(), table.file().string()));
  return values;
}

}  // namespace

std::vector<Flow> read_flows(const Context& context, const Input& file, NodeTable& nodes,
                             const NetworkColumns& columns) {
  const io::PairedTable pairs =
      io::open_pairs(file, io::wanted_ends(columns), columns.decimal_mark);
  const std::size_t amount = io::require_column(*pairs.table, wanted_flow(columns));
  const io::Records records(*pairs.table, {}, {amount}, pairs.ends);
  const auto found = io::find_nodes(records, pairs.ends, nodes);
  const std::vector<double>& amounts = records.amounts(amount);
  note(context, fmt::format("Read {} flows from {}: between {}, in '{}'.", records.size(),
                            file.string(), pairs.describe_ends(), pairs.table->header()[amount]));
  return collect<Flow>(indices_below(records.size()), [&](std::size_t row) {
    return Flow{found[0][row], found[1][row], amounts[row]};
  });
}

std::vector<double> read_flows_with(const Context& context, const Input& file, NodeTable& nodes,
                                    std::uint32_t origin, const NetworkColumns& columns) {
  const io::WantedEnds ends = io::wanted_ends(columns);
  const auto table = io::open_table(
      file, io::hints_for({ends[0], ends[1], io::wanted_node(columns), wanted_flow(columns)},
                          columns.decimal_mark));
  if (io::find_column(*table, ends[0]) || io::find_column(*table, ends[1])) {
    return flows_with(origin, nodes.ids.size(), read_flows(context, file, nodes, columns));
  }
  return read_per_node(context, *table, io::require_column(*table, wanted_flow(columns)), nodes,
                       origin, columns);
}

std::vector<double> read_cases(const Context& context, const Input& file, const NodeTable& nodes,
                               std::uint32_t origin, const std::string& column,
                               const NetworkColumns& columns) {
  io::WantedColumn wanted{"cases", {"cases"}, "--cases-column", column};
  const auto table =
      io::open_table(file, io::hints_for({io::wanted_node(columns), wanted}, columns.decimal_mark));
  std::vector<std::string> likely = table->header();
  std::erase_if(likely,
                [](const std::string& name) { return !io::plain_name(name).starts_with("cases"); });
  if (likely.size() == 1) {
    wanted.usual_names = likely;
  } else if (likely.size() > 1 && !io::find_column(*table, wanted)) {
    refuse("{} has several columns of cases: {}. Choose one with --cases-column.", file.string(),
           io::quote_some(likely, 8));
  }
  return read_per_node(context, *table, io::require_column(*table, wanted), nodes, origin, columns);
}

std::optional<Array> read_distance_matrix(const Context& context, const Input& file,
                                          NodeTable& nodes, const NetworkColumns& columns) {
  if (io::kind_of(file) == io::FileKind::array) {
    return read_array(file);
  }
  const auto [origin, destination] = io::wanted_ends(columns);
  const auto table =
      io::open_table(file, io::hints_for({origin, destination}, columns.decimal_mark));
  auto* text = dynamic_cast<io::CsvTable*>(table.get());
  if (text == nullptr || io::find_column(*table, wanted_distance(columns)) ||
      (io::find_column(*table, origin) && io::find_column(*table, destination))) {
    return std::nullopt;
  }
  return read_square_distances(context, *text, nodes);
}

std::vector<WeightedPair> read_distances(const Context& context, const Input& file,
                                         NodeTable& nodes, const NetworkColumns& columns) {
  const io::PairedTable pairs =
      io::open_pairs(file, io::wanted_ends(columns), columns.decimal_mark);
  const std::size_t distance = io::require_column(*pairs.table, wanted_distance(columns));
  const std::size_t weight =
      io::find_column(*pairs.table, {"weight", {"weight", "weights", "w"}}).value_or(distance);
  const io::Records records(*pairs.table, {}, {distance, weight}, pairs.ends);
  const auto found = io::find_nodes(records, pairs.ends, nodes);
  note(context, fmt::format("Read {} distances from {}: between {}, in '{}', {}.", records.size(),
                            file.string(), pairs.describe_ends(), pairs.table->header()[distance],
                            weight != distance ? "with weights" : "all of one weight"));
  return collect<WeightedPair>(indices_below(records.size()), [&](std::size_t row) {
    const double given = records.numbers(distance)[row];
    const double trust = weight != distance ? records.numbers(weight)[row] : 1;
    return WeightedPair{found[0][row], found[1][row], given, std::isnan(given) ? 0 : trust};
  });
}

Visitors read_visits(const Context& context, const Input& file, NodeTable& places,
                     const NetworkColumns& columns) {
  const io::PairedTable pairs = io::open_pairs(
      file,
      {{{"user",
         {"user", "user_id", "person", "person_id", "visitor", "device_id", "uid"},
         "--user-column",
         columns.first},
        {"place",
         {"place", "place_id", "location", "location_id", "venue", "venue_id", "cell", "node"},
         "--place-column",
         columns.second}}},
      columns.decimal_mark);
  const std::optional count = io::find_column(
      *pairs.table, {"count", {"visits", "count", "checkins", "visited", "n", "value"}});
  const io::Records records(*pairs.table, {},
                            count ? std::vector{*count} : std::vector<std::size_t>(), pairs.ends);
  std::vector<std::uint32_t> rows = indices_below(records.size());
  if (count) {
    std::erase_if(
        rows, [&counts = records.amounts(*count)](std::size_t row) { return counts[row] == 0; });
  }
  NodeTable users;
  const auto user_of =
      pick(io::find_nodes(records, std::span(pairs.ends).first(1), users)[0], rows);
  const auto place_of =
      pick(io::find_nodes(records, std::span(pairs.ends).last(1), places)[0], rows);

  std::vector<std::uint32_t> position(places.ids.size());
  for (const std::uint32_t place : place_of) {
    position[place] = 1;
  }
  std::vector<std::uint32_t> visited = indices_below(position.size());
  std::erase_if(visited, [&](std::size_t place) { return position[place] == 0; });
  std::exclusive_scan(position.begin(), position.end(), position.begin(), 0U);
  note(context,
       fmt::format("Read {} visits from {}: {} users at {} places, in {}.", rows.size(),
                   file.string(), users.ids.size(), visited.size(), pairs.describe_ends()));
  places = places.select(visited);
  return {users.ids.size(), visited.size(),
          collect<Visit>(indices_below(rows.size()), [&](std::size_t row) {
            return Visit{user_of[row], position[place_of[row]]};
          })};
}

}  // namespace cityties
