#include "io/network.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "io/pair_files.hpp"
#include "io/places.hpp"
#include "travel/geometry.hpp"

namespace cityties {
namespace io {

Nodes read_nodes(const Input& file, const Zones& zones, const PlaceOptions& options,
                 DecimalMark decimal_mark) {
  const WantedColumn wanted_id{
      "id", {"id", "osmid", "node_id", "node", "station_id", "stop_id", "station", "name"}};
  const PlaceOptions by_usual_names{.unit = options.unit};
  TableHints hints = hints_for({wanted_id, usual_place_names(by_usual_names)}, decimal_mark);
  hints.keep_projection = zones.places.coordinates == Coordinates::metres;
  const auto table = open_table(file, hints);
  const std::size_t id = require_column(*table, wanted_id);
  const auto columns = find_place_columns(*table, by_usual_names, zones.places.coordinates);
  if (!columns) {
    refuse_no_places(*table);
  }
  const Records records(*table, {id}, {columns->x, columns->y});
  Nodes nodes{.ids = records.ids(id), .places = read_places(records, *columns, by_usual_names)};
  if (!zones.places.empty() && nodes.places.coordinates != zones.places.coordinates) {
    refuse(
        "One of {} and {} is in degrees and the other is projected. Give both the same "
        "coordinates; or pick the zones' with --x-column and --y-column, or keep a GIS file's own "
        "with --coordinate-unit m.",
        file.string(), zones.file.string());
  }
  return nodes;
}

std::vector<Link> read_links(const Context& context, const Input& file,
                             const PairColumnOptions& options, std::vector<std::string>& ids,
                             const std::string& ids_owner) {
  const auto table = open_table(file, long_table_hints(options));
  const LongColumns columns = find_long_columns(*table, options, UsualUnit::none);
  const std::array ends{columns.origin_destination_time[0], columns.origin_destination_time[1]};
  const std::size_t time = columns.origin_destination_time[2];
  const Records records(*table, {}, {time}, {ends[0], ends[1]});

  if (ids_owner.empty()) {
    for (const std::size_t end : ends) {
      std::ranges::copy(records.coded(end).texts, std::back_inserter(ids));
    }
    std::ranges::sort(ids);
    ids.erase(std::ranges::unique(ids).begin(), ids.end());
  }
  const IdIndex index(ids, ids_owner);
  const std::vector<std::uint32_t> from = records.positions(ends[0], index);
  const std::vector<std::uint32_t> to = records.positions(ends[1], index);
  const std::vector<double>& times = records.amounts(time);
  const double seconds_per_unit = std::chrono::duration<double>(columns.unit).count();
  std::vector<Link> links;
  for (std::size_t row = 0; row < records.size(); ++row) {
    links.push_back({from[row], to[row], times[row] * seconds_per_unit});
    if (links.back().seconds > max_link_seconds) {
      refuse("{}: {} is past the limit of {} s for a link. Check the unit, or remove closed links.",
             records.place(time, row), times[row], max_link_seconds);
    }
  }
  note(context, fmt::format("Read {} one-way links from {}: {}, in {}.", links.size(),
                            file.string(), columns.description, unit_name(columns.unit)));
  return links;
}

}  // namespace io

namespace {

/// A zone whose id is that of a node somewhere else has most likely met it by chance.
void require_same_spot(const NetworkFile& network, const Zones& zones, std::uint32_t zone,
                       std::uint32_t node) {
  constexpr double far_m = 1000;
  if (zones.places.empty() || network.network.places.empty()) {
    return;
  }
  const double metres =
      metres_between(position_of(zones.places, zone), position_of(network.network.places, node),
                     zones.places.coordinates);
  if (metres > far_m) {
    refuse(
        "{}: zone '{}' has the id of a node of {}, but lies {:.1f} km from it. Add --attach walk "
        "if the ids are unrelated, or --attach id if the zone is that node.",
        zones.file.string(), zones.ids[zone], network.file.string(), metres / 1000);
  }
}

}  // namespace

NetworkFile read_network(const Context& context, const Input& links, const Zones& zones,
                         const NetworkFileOptions& options) {
  NetworkFile read{.file = links};
  std::string ids_owner;
  if (!options.nodes.empty()) {
    io::Nodes nodes =
        io::read_nodes(options.nodes, zones, options.places, options.columns.decimal_mark);
    read.node_ids = std::move(nodes.ids);
    read.network.places = std::move(nodes.places);
    ids_owner = "the nodes of " + options.nodes.string();
  }
  read.network.links = io::read_links(context, links, options.columns, read.node_ids, ids_owner);
  read.network.nodes = read.node_ids.size();
  return read;
}

std::vector<Attachment> walk_to_network(const Context& context, const NetworkFile& network,
                                        const Places& places) {
  if (network.network.places.empty()) {
    refuse("Walking to {} needs the places of its nodes. Add --nodes.", network.file.string());
  }
  std::vector<Attachment> attachments = attach_by_walking(network.network, places);
  std::vector<double> metres;
  for (const Attachment attachment : attachments) {
    metres.push_back(attachment.walk_seconds / walking_seconds(1));
  }
  io::require_near(metres, places, network.network.places, "the zones",
                   "the network of " + network.file.string());
  note(context, fmt::format("{} places walk to the network, the farthest {:.0f} m.", places.size(),
                            std::ranges::max(metres)));
  return attachments;
}

std::vector<Attachment> attach_zones(const Context& context, const NetworkFile& network,
                                     const Zones& zones, Attach how) {
  const io::IdIndex index(network.node_ids, "the nodes of " + network.file.string());
  const bool by_id =
      how == Attach::by_id || (how == Attach::automatic && (zones.has_ids || zones.places.empty()));
  std::vector<Attachment> attachments(zones.ids.size());
  std::vector<std::uint32_t> walkers;
  std::vector<std::string> strangers;
  for (std::uint32_t zone = 0; zone < zones.ids.size(); ++zone) {
    attachments[zone].node = by_id ? index.find(zones.ids[zone]) : io::IdIndex::unknown;
    if (attachments[zone].node == io::IdIndex::unknown) {
      walkers.push_back(zone);
      strangers.push_back(zones.ids[zone]);
    } else if (how == Attach::automatic) {
      require_same_spot(network, zones, zone, attachments[zone].node);
    }
  }
  if (walkers.size() < zones.ids.size()) {
    note(context,
         fmt::format("{} zones are the nodes with their ids.", zones.ids.size() - walkers.size()));
  }
  if (walkers.empty()) {
    return attachments;
  }
  if (how == Attach::by_id || zones.places.empty() || (by_id && network.network.places.empty())) {
    index.refuse_unknown(zones.file.string(), strangers,
                         "To walk to the network, zones need coordinates, and --nodes its places.");
  }
  const std::vector<Attachment> walks =
      walk_to_network(context, network, zones.places.select(walkers));
  for (std::size_t i = 0; i < walkers.size(); ++i) {
    attachments[walkers[i]] = walks[i];
  }
  return attachments;
}

}  // namespace cityties
