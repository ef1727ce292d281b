#include "io/node_pairs.hpp"

#include <algorithm>
#include <cmath>

#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/csv_table.hpp"
#include "io/numbers.hpp"
#include "io/places.hpp"
#include "io/unicode.hpp"

namespace cityties {
namespace io {

WantedEnds wanted_ends(const NetworkColumns& columns) {
  return {{{"origin",
            {"origin", "from_id", "origin_id", "from", "source", "u", "node_1", "id_1",
             "numeric_id_1", "src", "origin_station", "entry_station", "start_station", "tap_in"},
            "--origin-column",
            columns.first},
           {"destination",
            {"destination", "to_id", "destination_id", "to", "target", "v", "node_2", "id_2",
             "numeric_id_2", "dst", "dest", "destination_station", "exit_station", "end_station",
             "tap_out"},
            "--destination-column",
            columns.second}}};
}

WantedColumn wanted_node(const NetworkColumns& columns) {
  return {"id",
          {"id", "node", "node_id", "place", "zone_id", "zone", "station_id", "stop_id", "station",
           "code", "geoid", "name"},
          "--id-column",
          columns.id};
}

std::string PairedTable::describe_ends() const {
  return fmt::format("'{}' and '{}'", table->header()[ends[0]], table->header()[ends[1]]);
}

PairedTable open_pairs(const Input& file, const WantedEnds& ends, DecimalMark decimal_mark) {
  std::unique_ptr<Table> table = open_table(file, hints_for({ends[0], ends[1]}, decimal_mark));
  auto* text = dynamic_cast<CsvTable*>(table.get());
  const auto is_number = [](const std::string& cell) {
    return std::isfinite(read_number(cell, DecimalMark::point).value_or(NAN));
  };
  if (text != nullptr && ends[0].given_name.empty() && table->header().size() == 2 &&
      std::ranges::all_of(table->header(), is_number)) {
    text->read_header_as_data();
    return {std::move(table), {0, 1}};
  }
  std::vector columns{require_column(*table, ends[0]), require_column(*table, ends[1])};
  return {std::move(table), std::move(columns)};
}

std::vector<std::string> in_natural_order(std::span<const std::string> ids) {
  auto keyed = collect<std::pair<double, std::string>>(ids, [](const std::string& id) {
    const double value = read_number(id, DecimalMark::point).value_or(NAN);
    return std::pair(std::isnan(value) ? HUGE_VAL : value, composed(id));
  });
  std::ranges::sort(keyed);
  keyed.erase(std::ranges::unique(keyed).begin(), keyed.end());
  return collect<std::string>(keyed, &std::pair<double, std::string>::second);
}

std::vector<std::vector<std::uint32_t>> find_nodes(const Records& records,
                                                   std::span<const std::size_t> columns,
                                                   NodeTable& nodes) {
  if (nodes.file.empty()) {
    std::vector<std::string> ids;
    for (const std::size_t column : columns) {
      std::ranges::copy(records.coded(column).texts, std::back_inserter(ids));
    }
    nodes = {.file = records.table().file().string(), .ids = in_natural_order(ids)};
  }
  const IdIndex index(nodes.ids, "the nodes of " + nodes.file);
  return collect<std::vector<std::uint32_t>>(
      columns, [&](std::size_t column) { return records.positions(column, index); });
}

}  // namespace io

std::uint32_t NodeTable::find(const std::string& id_or_name, const std::string& option) const {
  const io::IdIndex index(ids, "the ids or names in " + file);
  if (const std::uint32_t node = index.find(id_or_name); node != io::IdIndex::unknown) {
    return node;
  }
  const std::string wanted = io::folded(id_or_name);
  std::vector<std::uint32_t> equal;
  std::vector<std::string> alike;
  for (std::uint32_t node = 0; node < ids.size(); ++node) {
    const std::string name = io::folded(label(node));
    if (name == wanted) {
      equal.push_back(node);
    } else if (name.find(wanted) != std::string::npos) {
      alike.push_back(label(node));
    }
  }
  if (equal.size() > 1) {
    refuse("{}: '{}' is the name of {}. Give one of those ids.", option, id_or_name,
           io::quote_some(pick(ids, equal)));
  }
  if (equal.empty()) {
    index.refuse_unknown(option, std::span(&id_or_name, 1),
                         alike.empty() ? "Give one of them."
                                       : fmt::format("Did you mean {}?", io::quote_some(alike)));
  }
  return equal.front();
}

NodeTable NodeTable::select(std::span<const std::uint32_t> chosen) const {
  return {file, pick(ids, chosen), names.empty() ? names : pick(names, chosen),
          places.empty() ? places : places.select(chosen)};
}

NodeTable read_node_table(const Context& context, const Input& file,
                          const NetworkColumns& columns) {
  if (file.empty()) {
    return {};
  }
  const io::WantedColumn wanted_id = io::wanted_node(columns);
  const auto table = io::open_table(
      file,
      io::hints_for({wanted_id, io::usual_place_names(columns.places)}, columns.decimal_mark));
  const std::size_t id = io::require_column(*table, wanted_id);
  const std::optional name =
      io::find_column(*table, {"name", {"name", "station_name", "stop_name"}});
  const std::optional places = io::find_place_columns(*table, columns.places);
  const io::Records records(
      *table, {id, name.value_or(id)},
      places ? std::vector{places->x, places->y} : std::vector<std::size_t>());
  NodeTable nodes{.file = file.string(), .ids = records.ids(id)};
  std::string read = fmt::format("ids in '{}'", table->header()[id]);
  if (name) {
    nodes.names = records.texts(*name);
  }
  if (places) {
    PlaceOptions options = columns.places;
    read += fmt::format("; places in '{}' and '{}'{}", table->header()[places->x],
                        table->header()[places->y],
                        options.unit || places->named_as_degrees
                            ? ""
                            : ", as metres unless --coordinate-unit says otherwise");
    options.unit = options.unit.value_or(CoordinateUnit::metres);
    nodes.places = io::read_places(records, *places, options);
  }
  note(context, fmt::format("Read {} nodes from {}: {}.", records.size(), nodes.file, read));
  return nodes;
}

std::vector<StationLink> read_links(const Context& context, const Input& file, NodeTable& nodes,
                                    DecimalMark decimal_mark) {
  io::WantedEnds ends = io::wanted_ends({});
  ends[0].option = ends[1].option = "";
  const io::PairedTable pairs = io::open_pairs(file, ends, decimal_mark);
  const io::Records records(*pairs.table, {}, {}, pairs.ends);
  const auto found = io::find_nodes(records, pairs.ends, nodes);
  note(context, fmt::format("Read {} two-way links from {}: {}.", records.size(), file.string(),
                            pairs.describe_ends()));
  return collect<StationLink>(indices_below(records.size()), [&](std::size_t row) {
    return StationLink{found[0][row], found[1][row]};
  });
}

}  // namespace cityties
