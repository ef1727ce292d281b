#include <algorithm>
#include <cmath>
#include <functional>

#include "core/parallel.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "manifold/tcie.hpp"
#include "smacof/descent.hpp"
#include "statistics/averages.hpp"

namespace cityties {
namespace {

constexpr std::size_t surrounding_nodes = 30;
constexpr double unlinked_distance = 100;

/// Embeds a node and its nearest on a plane. The result is indexed [dimension][member], with the
/// node first. `by_node` has each node's links sorted by their other ends.
Axes flatten_surroundings(const Neighbours& links, const Neighbours& by_node, std::uint32_t node) {
  std::vector<std::uint32_t> members{node};
  for (std::size_t i = 0; i < std::min(links[node].size(), surrounding_nodes - 1); ++i) {
    members.push_back(links[node][i].node);
  }
  const std::size_t count = members.size();
  std::vector<double> distances(count * count);
  for (std::size_t row = 0; row < count; ++row) {
    const std::vector<NearNode>& around = by_node[members[row]];
    for (std::size_t column = 0; column < row; ++column) {
      const auto link = std::ranges::lower_bound(around, members[column], {}, &NearNode::node);
      const bool is_linked = link != around.end() && link->node == members[column];
      distances[row * count + column] = is_linked ? link->distance : unlinked_distance;
      distances[column * count + row] = distances[row * count + column];
    }
  }
  const SmacofJob job{static_cast<std::uint32_t>(count), 2,
                      DensePairs<double>{distances.data(), nullptr}};
  return descend({.device = Device::cpu, .threads = 1}, job, {.steps = 30}, {}, 0).axes;
}

/// Looks from the first member towards each other one, and returns the share of those directions
/// that have clearly fewer members behind than ahead. It is high on a boundary.
double one_sidedness(std::span<const double> x, std::span<const double> y) {
  double one_sided = 0;
  for (std::size_t towards = 1; towards < x.size(); ++towards) {
    double behind = 0;
    double ahead = 0;
    for (std::size_t other = 1; other < x.size(); ++other) {
      const double along =
          (x[towards] - x[0]) * (x[other] - x[0]) + (y[towards] - y[0]) * (y[other] - y[0]);
      ++(along < 0 ? behind : ahead);
    }
    one_sided += behind <= 0.9 * ahead ? 1 : 0;
  }
  return one_sided / static_cast<double>(x.size() - 1);
}

}  // namespace

std::vector<bool> find_boundary(const Context& context, const Neighbours& links, double share) {
  const std::size_t nodes = links.size();
  const int threads = thread_count(context);
  Neighbours by_node = links;
  parallel_for(threads, nodes, [&](std::size_t node, std::size_t /*thread*/) {
    std::ranges::sort(by_node[node], {}, &NearNode::node);
  });
  std::vector<double> off_centre(nodes);
  std::vector<double> one_sided(nodes);
  parallel_for(threads, nodes, [&](std::size_t node, std::size_t thread) {
    const Axes plane = flatten_surroundings(links, by_node, node);
    const std::span x = std::span(plane).first(plane.size() / 2);
    const std::span y = std::span(plane).last(plane.size() / 2);
    off_centre[node] = std::hypot(x[0] - mean_of(x), y[0] - mean_of(y));
    one_sided[node] = one_sidedness(x, y);
    if (thread == 0) {
      report_progress(context, "Finding the boundary", 1.0 * node / nodes);
    }
  });

  std::vector<bool> on_boundary(nodes, true);
  for (const std::vector<double>* scores : {&off_centre, &one_sided}) {
    std::vector<std::uint32_t> order = indices_below(nodes);
    std::ranges::stable_sort(order, std::greater{},
                             [&](std::size_t node) { return (*scores)[node]; });
    for (const std::uint32_t node :
         std::span(order).subspan(static_cast<std::size_t>(share * nodes))) {
      on_boundary[node] = false;
    }
  }
  return on_boundary;
}

}  // namespace cityties
