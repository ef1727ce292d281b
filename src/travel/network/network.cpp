#include "travel/network/network.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "cpu/sweep.hpp"
#include "geometry/places.hpp"
#include "graph/hierarchy.hpp"
#include "travel/network/sweep.hpp"
#include "travel/source.hpp"

namespace cityties {
namespace {

class NetworkSource final : public TravelSource {
 public:
  NetworkSource(Sweep sweep, TimeScale scale)
      : TravelSource(static_cast<std::uint32_t>(sweep.zones.size()), scale),
        sweep_(std::move(sweep)) {}

  [[nodiscard]] SourceCosts costs() const override {
    const double nodes = sweep_.nodes();
    const auto arcs = static_cast<double>(sweep_.up.arcs.size() + sweep_.down.arcs.size());
    return {.bytes_held = 2 * sizeof(SweepArc) * (arcs + nodes + zones()),
            .bytes_per_reader = (cpu::task_rows * sizeof(PathTicks) + 1) * nodes,
            .cpu_ns = 0.6 + 0.5 * nodes / zones(),
            .gpu_ns = 0.01 + 0.04 * nodes / zones()};
  }

  [[nodiscard]] std::unique_ptr<cpu::RowReader> reader() const override {
    return cpu::make_sweeper(sweep_);
  }

  [[nodiscard]] std::shared_ptr<cuda::DeviceRows> device_rows(const Context&) const override {
    return cuda::sweep_rows(sweep_);
  }

  [[nodiscard]] std::shared_ptr<const TravelSource> select(
      std::span<const std::uint32_t> chosen) const override {
    Sweep sweep = sweep_;
    sweep.zones = pick(sweep_.zones, chosen);
    return std::make_shared<NetworkSource>(std::move(sweep), scale());
  }

  /// Orders zones by their nodes, so that a row is read off the path lengths in one pass through
  /// memory.
  void order_for_speed(std::span<std::uint32_t> zones) const override {
    std::ranges::stable_sort(zones, {},
                             [&](std::uint32_t zone) { return sweep_.zones[zone].node; });
  }

  void identify(Fingerprint& fingerprint) const override {
    fingerprint.add_all(sweep_.up.starts, sweep_.up.arcs, sweep_.down.starts, sweep_.down.arcs,
                        sweep_.zones, std::array{sweep_.ticks_per_second});
  }

 private:
  Sweep sweep_;
};

bool is_link_time(double seconds) {
  return seconds >= 0 && seconds <= max_link_seconds;
}

}  // namespace

graph::Graph graph_of(const Network& network) {
  if (network.nodes == 0 || network.nodes > max_zones) {
    refuse("The network has {} nodes. Give between 1 and {}.", network.nodes, max_zones);
  }
  std::vector<graph::Edge> edges;
  edges.reserve(network.links.size());
  for (const Link& link : network.links) {
    if (std::max(link.from, link.to) >= network.nodes || !is_link_time(link.seconds)) {
      refuse(
          "A link from node {} to node {} takes {} s. Nodes are numbered 0 to {}, and a link "
          "takes 0 to {} s.",
          link.from, link.to, link.seconds, network.nodes - 1, max_link_seconds);
    }
    edges.push_back({link.from, link.to, link.seconds});
  }
  return graph::make_graph(network.nodes, edges);
}

std::vector<Attachment> attach_by_walking(const Network& network, const Places& places) {
  if (network.places.size() != network.nodes) {
    refuse("{} of the network's {} nodes have a place. Walking to it needs them all.",
           network.places.size(), network.nodes);
  }
  const std::vector<std::uint32_t> component = graph::largest_strong_component(graph_of(network));
  std::vector<Attachment> attachments;
  for (const Nearest nearest : find_nearest(places, network.places.select(component))) {
    attachments.push_back({component[nearest.index], walking_seconds(nearest.metres)});
  }
  return attachments;
}

TravelTimes network_times(const Context& context, const Network& network,
                          std::span<const Attachment> zones) {
  checked_zone_count(zones.size());
  std::vector<graph::Arc> ways;
  for (const Attachment zone : zones) {
    if (zone.node >= network.nodes || !is_link_time(zone.walk_seconds)) {
      refuse(
          "Zone {} walks {} s to node {}. Nodes are numbered 0 to {}, and a walk takes 0 to {} s.",
          ways.size(), zone.walk_seconds, zone.node, network.nodes - 1, max_link_seconds);
    }
    ways.push_back({zone.node, zone.walk_seconds});
  }
  // These sizes were measured on street networks, where shortcuts about double the links.
  constexpr double bytes_per_node = 150;
  constexpr double bytes_per_link = 120;
  require_memory(context,
                 bytes_per_node * static_cast<double>(network.nodes) +
                     bytes_per_link * static_cast<double>(network.links.size()),
                 "Preparing the network");
  auto [sweep, longest] = prepare_sweep(graph::contract(context, graph_of(network)), ways);
  const TimeScale scale{.type = TimeType::ticks32,
                        .unit = std::chrono::seconds(1),
                        .largest = std::ceil(1.001 * longest + 10)};
  return TravelTimes(std::make_shared<NetworkSource>(std::move(sweep), scale));
}

}  // namespace cityties
