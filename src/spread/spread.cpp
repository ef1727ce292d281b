// Embeds the nodes around an outbreak's origin, as in section 6.4 of the paper. Every link that
// does not touch the origin has the same length, so a shortest path either consists of hops of that
// length or goes through the origin.

#include "cityties/spread.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "geometry/places.hpp"
#include "geometry/voronoi.hpp"
#include "graph/all_distances.hpp"
#include "graph/neighbours.hpp"
#include "manifold/flow_network.hpp"
#include "smacof/scaling.hpp"
#include "spread/isotropy.hpp"

namespace cityties {
namespace {

constexpr int b_steps = 11;
constexpr int radius_steps = 10;

void check_outbreak(const Outbreak& outbreak) {
  const std::size_t nodes = outbreak.places.size();
  check_places(outbreak.places);
  check_flows(nodes, outbreak.adjacent);
  if (nodes < min_spread_nodes || nodes > max_spread_nodes) {
    refuse("There are {} nodes. Give {} to {}.", nodes, min_spread_nodes, max_spread_nodes);
  }
  if (outbreak.origin >= nodes) {
    refuse("The origin is node {}, but there are {}, counting from 0.", outbreak.origin, nodes);
  }
  for (std::vector<double> values : {outbreak.flows, outbreak.cases}) {
    if (values.size() == nodes) {
      values.erase(values.begin() + outbreak.origin);
    }
    if (values.size() + 1 != nodes ||
        !std::ranges::all_of(values, [](double value) { return value >= 0 && value <= 1e18; })) {
      refuse("Give a flow and a number of cases, from 0 to 1e18, for each of the {} nodes.", nodes);
    }
  }
}

graph::Graph adjacency_of(const Outbreak& outbreak, std::span<const PlanePoint> map) {
  std::vector<graph::Edge> edges;
  for (const Flow pair : outbreak.adjacent) {
    edges.push_back({pair.origin, pair.destination, 1});
  }
  if (edges.empty()) {
    for (std::uint32_t node = 0;
         const std::vector<std::uint32_t>& others : delaunay_neighbours(map)) {
      for (const std::uint32_t other : others) {
        edges.push_back({node, other, 1});
      }
      ++node;
    }
  }
  return graph::make_undirected(map.size(), edges);
}

class Isomap {
 public:
  /// `flows` must be in the same unit as b, the flow that adjacency counts for.
  Isomap(const Context& context, graph::Graph adjacency, std::uint32_t origin,
         std::vector<double> flows)
      : adjacency_(std::move(adjacency)),
        origin_(origin),
        flows_(std::move(flows)),
        landmarks_(
            choose_landmarks(flows_.size(), std::max<std::size_t>(100, 2'000'000 / flows_.size()))),
        hops_(landmarks_.size() * flows_.size()) {
    std::vector searches(thread_count(context), graph::AllDistances(adjacency_));
    parallel_for(thread_count(context), landmarks_.size(), [&](std::size_t i, std::size_t thread) {
      std::ranges::copy(searches[thread].from(landmarks_[i]), &hops_[i * flows_.size()]);
    });
  }

  /// Returns one of the settings to try. The radius goes in even steps from the distance of
  /// adjacent nodes to that of a flow of 1.
  [[nodiscard]] SpreadSetting setting(std::size_t index) const {
    const double b = std::pow(10.0, 5.0 * static_cast<int>(index / radius_steps) / (b_steps - 1));
    const double largest = std::ranges::max(strengths(b));
    return {b, std::lerp(distance(b, largest), distance(1, largest),
                         (index % radius_steps) / (radius_steps - 1.0))};
  }

  /// Returns the nodes' positions, or nothing if some node cannot be reached.
  [[nodiscard]] std::vector<PlanePoint> embed(SpreadSetting setting) const {
    const std::size_t nodes = flows_.size();
    const std::vector<double> strength = strengths(setting.b);
    const double largest = std::ranges::max(strength);
    const double hop = distance(setting.b, largest);
    graph::Graph graph = adjacency_;
    for (std::vector<graph::Arc>& arcs : graph) {
      for (graph::Arc& arc : arcs) {
        arc.length = hop;
      }
    }
    graph[origin_].clear();
    for (std::uint32_t node = 0; node < nodes; ++node) {
      if (const double direct = distance(strength[node], largest); direct <= setting.radius) {
        graph[origin_].push_back({node, direct});
      }
    }
    const auto to_origin =
        collect<float>(graph::AllDistances(graph).from(origin_), std::identity());
    if (std::isinf(std::ranges::max(to_origin))) {
      return {};
    }
    std::vector<float> distances(hops_.size());
    for (std::size_t i = 0; i < landmarks_.size(); ++i) {
      for (std::size_t node = 0; node < nodes; ++node) {
        distances[i * nodes + node] = std::min(hops_[i * nodes + node] * static_cast<float>(hop),
                                               to_origin[landmarks_[i]] + to_origin[node]);
      }
    }
    const Axes axes = landmark_scaling({.threads = 1}, landmarks_, distances, 2);
    return collect<PlanePoint>(indices_below(nodes), [&](std::size_t node) {
      return PlanePoint{axes[node], axes[nodes + node]};
    });
  }

 private:
  /// Turns the strength of a link into a distance, by equation 5.
  static double distance(double strength, double largest) {
    return 1 - std::log(strength / largest + 1e-16);
  }

  /// Returns flow + b * adjacent between each node and the origin. The origin's own entry holds the
  /// strength of any other adjacent pair.
  [[nodiscard]] std::vector<double> strengths(double b) const {
    std::vector<double> strength = flows_;
    strength[origin_] = b;
    for (const graph::Arc arc : adjacency_[origin_]) {
      strength[arc.node] += b;
    }
    return strength;
  }

  graph::Graph adjacency_;
  std::uint32_t origin_;
  std::vector<double> flows_;
  std::vector<std::uint32_t> landmarks_;
  /// The hops between nodes, indexed [landmark][node].
  std::vector<float> hops_;
};

}  // namespace

std::vector<double> flows_with(std::uint32_t origin, std::size_t nodes,
                               std::span<const Flow> flows) {
  check_flows(nodes, flows);
  std::vector<double> amounts(nodes);
  for (const Flow flow : flows) {
    if ((flow.origin == origin) != (flow.destination == origin)) {
      amounts[flow.origin == origin ? flow.destination : flow.origin] += flow.amount;
    }
  }
  return amounts;
}

SpreadFit fit_spread(const Context& context, const Outbreak& outbreak) {
  check_outbreak(outbreak);
  const std::uint32_t origin = outbreak.origin;
  std::vector<std::uint32_t> others = indices_below(outbreak.places.size());
  std::erase(others, origin);
  const auto log_of_others = [&](std::span<const double> values) {
    return collect(others, [&](std::size_t node) { return std::log1p(values[node]); });
  };
  const std::vector<double> log_cases = log_of_others(outbreak.cases);
  if (std::ranges::min(log_cases) == std::ranges::max(log_cases)) {
    refuse("Every node but the origin has the same number of cases, so there is no spread to fit.");
  }
  if (std::ranges::max(pick(outbreak.flows, others)) == 0) {
    refuse("No flow joins the origin to another node. Check `origin`.");
  }

  SpreadFit spread;
  for (const double flow : pick(outbreak.flows, others)) {
    spread.flow_unit = flow > 0 ? std::min(spread.flow_unit, flow) : spread.flow_unit;
  }
  const std::vector<double> flows =
      collect(outbreak.flows, [&](double flow) { return flow / spread.flow_unit; });
  const std::vector<PlanePoint> map = kilometres_about(outbreak.places, origin);
  if (std::ranges::all_of(map, [](PlanePoint at) { return at.x == 0 && at.y == 0; })) {
    refuse("Every node is at the origin's place. Check the coordinates.");
  }
  spread.flow_alone = regress(log_of_others(flows), log_cases);
  spread.geography = test_isotropy(map, origin, outbreak.cases);

  const Isomap isomap(context, adjacency_of(outbreak, map), origin, flows);
  spread.tried.resize(std::size_t{b_steps} * radius_steps);
  parallel_for(
      thread_count(context), spread.tried.size(), [&](std::size_t index, std::size_t thread) {
        SpreadSetting& setting = spread.tried[index] = isomap.setting(index);
        const std::vector<PlanePoint> points = isomap.embed(setting);
        setting.r2 =
            points.empty()
                ? NAN
                : std::pow(regress(pick(log_distances(points, origin), others), log_cases).r, 2);
        if (thread == 0) {
          report_progress(context, "Fitting b", 1.0 * index / spread.tried.size());
        }
      });
  spread.best = std::ranges::max(spread.tried, {}, [](SpreadSetting setting) {
    return std::isnan(setting.r2) ? -1 : setting.r2;
  });
  if (std::isnan(spread.best.r2)) {
    refuse(
        "Some nodes are joined to the origin by neither flow nor adjacency. Remove them, or add "
        "their neighbours to `adjacency`.");
  }
  spread.manifold = test_isotropy(isomap.embed(spread.best), origin, outbreak.cases);
  return spread;
}

}  // namespace cityties
