// Street networks, and joining zones to them.

#include <algorithm>
#include <utility>

#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "geometry/places.hpp"
#include "io/readers/id_checks.hpp"
#include "io/readers/id_columns.hpp"
#include "io/readers/network_checks.hpp"
#include "io/readers/place_checks.hpp"
#include "travel/network/network.hpp"

namespace cityties {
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
        "{}: zone '{}' has the id of a node of {}, but lies {:.1f} km from it. Add `attach=walk` "
        "if the ids are unrelated, or `attach=id` if the zone is that node.",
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
        io::read_nodes(context, options.nodes, zones, options.places, options.columns.decimal_mark);
    read.node_ids = std::move(nodes.ids);
    read.network.places = std::move(nodes.places);
    ids_owner = "the nodes of " + options.nodes.string();
  }
  io::UnusedOptions unused{options.shared_with_other_files};
  io::LinkTable table = io::read_links(context, links, options.columns, io::PairKind::network,
                                       options.two_way, read.node_ids, ids_owner, unused);
  io::check_links(context, links.string(), table, read.node_ids, read.network.places);
  read.network.links = std::move(table.links);
  read.network.nodes = read.node_ids.size();
  read.unused_options = std::move(unused.names);
  return read;
}

std::vector<Attachment> walk_to_network(const Context& context, const NetworkFile& network,
                                        const Places& places) {
  if (network.network.places.empty()) {
    refuse("Walking to {} needs the places of its nodes. Add `nodes`.", network.file.string());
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
  if (by_id) {
    io::check_strangers(context, zones.file, strangers, network.node_ids,
                        "the nodes of " + network.file.string());
  }
  if (walkers.size() < zones.ids.size()) {
    io::require_one_reading(zones, network.file, [&](const std::string& id) {
      return index.find(id) != io::IdIndex::unknown;
    });
    note(context,
         fmt::format("{} zones are the nodes with their ids.", zones.ids.size() - walkers.size()));
  }
  if (walkers.empty()) {
    return attachments;
  }
  if (how == Attach::by_id || zones.places.empty() || (by_id && network.network.places.empty())) {
    index.refuse_unknown(zones.file.string(), strangers,
                         "To walk to the network, zones need coordinates, and `nodes` its places.");
  }
  const std::vector<Attachment> walks =
      walk_to_network(context, network, zones.places.select(walkers));
  for (std::size_t i = 0; i < walkers.size(); ++i) {
    attachments[walkers[i]] = walks[i];
  }
  return attachments;
}

}  // namespace cityties
