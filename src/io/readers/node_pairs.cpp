#include "io/readers/node_pairs.hpp"

#include <algorithm>
#include <cmath>

#include "core/doubts.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/formats/numbers.hpp"
#include "io/formats/unicode.hpp"
#include "io/readers/id_checks.hpp"
#include "io/readers/id_columns.hpp"
#include "io/readers/places.hpp"

namespace cityties {
namespace io {
namespace {

std::vector<std::string> in_natural_order(std::span<const std::string> ids) {
  auto keyed = collect<std::pair<double, std::string>>(ids, [](const std::string& id) {
    const double value = read_number(id, DecimalMark::point).value_or(NAN);
    return std::pair(std::isnan(value) ? HUGE_VAL : value, composed(id));
  });
  std::ranges::sort(keyed);
  keyed.erase(std::ranges::unique(keyed).begin(), keyed.end());
  return collect<std::string>(keyed, &std::pair<double, std::string>::second);
}

}  // namespace

PairedTable::PairedTable(const Context& context, const Input& file, const EndRoles& roles,
                         DecimalMark decimal_mark)
    : table(open_table(context, file, options_for({roles[0], roles[1]}, decimal_mark))),
      columns(*table) {
  // A delimiter at the end of each row makes a third column, which is blank. NetworkX writes {}
  // there for a link with no attributes.
  std::span<const std::string> header = table->header();
  if (header.size() == 3 &&
      (header.back().empty() ||
       (header.back() == "{}" &&
        std::ranges::all_of(columns.different_texts(2),
                            [](const std::string& text) { return text == "{}"; })))) {
    header = header.first(2);
  }
  if (table->may_lack_header() && roles[0].given.empty() && roles[1].given.empty() &&
      header.size() == 2 && std::ranges::all_of(header, is_number)) {
    table->read_header_as_data();
    columns.take(0, roles[0].meaning);
    columns.take(1, roles[1].meaning);
    ends = {0, 1};
  } else {
    std::ranges::copy(columns.require(roles), std::back_inserter(ends));
  }
}

void PairedTable::check_undirected(const Context& context) const {
  std::vector<std::size_t> directions = columns.matches(roles::direction());
  // Gephi says so in a column called Type.
  for (const std::size_t column : columns.matches({"directions", {"type"}})) {
    if (std::ranges::count(columns.different_texts(column), "directed", lowercase) > 0) {
      directions.push_back(column);
    }
  }
  for (const std::size_t column : directions) {
    question(context, Doubt::one_way,
             fmt::format("{}: column '{}' is not read, as each pair counts both ways here.",
                         table->file().string(), columns.name(column)),
             "Remove the column, and any rows that should not count.");
  }
}

std::vector<std::vector<std::uint32_t>> find_nodes(const Context& context, const Records& records,
                                                   std::span<const std::size_t> columns,
                                                   NodeTable& nodes) {
  if (nodes.file.empty()) {
    std::vector<std::string> ids;
    for (const std::size_t column : columns) {
      std::ranges::copy(records.coded(column).texts, std::back_inserter(ids));
    }
    nodes = {.file = records.table().file().string(),
             .ids = in_natural_order(ids),
             .id_sources =
                 collect<IdSource>(columns, [&](std::size_t one) { return records.source(one); })};
    check_gathered_ids(context, records.table().file(), nodes.ids);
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
    refuse("`{}`: '{}' is the name of {}. Give one of those ids.", option, id_or_name,
           io::quote_some(pick(ids, equal)));
  }
  if (equal.empty()) {
    index.refuse_unknown("`" + option + "`", std::span(&id_or_name, 1),
                         alike.empty() ? "Give one of them."
                                       : fmt::format("Did you mean {}?", io::quote_some(alike)));
  }
  return equal.front();
}

NodeTable NodeTable::select(std::span<const std::uint32_t> chosen) const {
  return {file, pick(ids, chosen), names.empty() ? names : pick(names, chosen),
          places.empty() ? places : places.select(chosen), id_sources};
}

NodeTable read_node_table(const Context& context, const Input& file,
                          const NetworkColumns& columns) {
  if (file.empty()) {
    return {};
  }
  const io::Role id = io::roles::node_id(columns.id);
  const auto table = io::open_table(
      context, file,
      io::options_for({id, io::any_coordinate(columns.places)}, columns.decimal_mark));
  io::Columns found(*table);
  const std::optional places = io::find_place_columns(found, columns.places);
  io::IdColumns id_columns(found, id);
  const std::optional name = found.find(io::roles::place_name());
  std::vector<std::size_t> texts = id_columns.candidates();
  std::ranges::copy(io::if_present(name), std::back_inserter(texts));
  if (texts.empty()) {
    found.require(id);
  }
  const io::Records records(*table, texts, places ? places->axes : std::vector<std::size_t>());
  io::ChosenIds ids = id_columns.require(context, records);
  NodeTable nodes{.file = file.string(), .ids = std::move(ids.ids), .id_sources = {ids.source}};
  if (name) {
    nodes.names = records.texts(*name);
  }
  bool assumes_metres = false;
  if (places) {
    io::TablePlaces read =
        io::read_places(context, records, *places, columns.places, CoordinateUnit::metres);
    nodes.places = std::move(read.places);
    assumes_metres = read.unit_is_assumed;
  }
  note(context,
       fmt::format("Read {} nodes from {}: {}.{}", records.size(), nodes.file, found.describe(),
                   assumes_metres
                       ? " Coordinates are metres unless `coordinate_unit` says otherwise."
                       : ""));
  return nodes;
}

std::vector<StationLink> read_links(const Context& context, const Input& file, NodeTable& nodes,
                                    DecimalMark decimal_mark) {
  io::EndRoles ends = io::roles::origin_and_destination("", "");
  ends[0].option = ends[1].option = "";
  const io::PairedTable pairs(context, file, ends, decimal_mark);
  pairs.check_undirected(context);
  const io::Records records(*pairs.table, {}, {}, pairs.ends);
  const auto found = io::find_nodes(context, records, pairs.ends, nodes);
  note(context, fmt::format("Read {} two-way links from {}: {}.", records.size(), file.string(),
                            pairs.columns.describe()));
  return collect<StationLink>(indices_below(records.size()), [&](std::size_t row) {
    return StationLink{found[0][row], found[1][row]};
  });
}

}  // namespace cityties
