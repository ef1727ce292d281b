// Each node searches only as far as one of the rules can still hold, so no N by N matrix is made.

#include <algorithm>
#include <atomic>

#include "core/parallel.hpp"
#include "core/resources.hpp"
#include "graph/dijkstra.hpp"
#include "manifold/tcie.hpp"

namespace cityties {
namespace {

using graph::Arc;

constexpr double nearby_weight = 0.3;

/// A path through the nearest boundary node should equal the sum of its two halves. This allows for
/// rounding.
constexpr double slack = 1 + 1e-12;

/// Returns each node's distance to the boundary, which is infinite in a component that has none.
std::vector<double> distances_to_boundary(graph::Graph graph,
                                          const std::vector<bool>& on_boundary) {
  std::vector<Arc>& from_outside = graph.emplace_back();
  for (std::uint32_t node = 0; node < on_boundary.size(); ++node) {
    if (on_boundary[node]) {
      from_outside.push_back({node, 0});
    }
  }
  graph::Dijkstra search(graph);
  search.search(on_boundary.size());
  return {search.distances().begin(), search.distances().end() - 1};
}

class PairFinder {
 public:
  PairFinder(const graph::Graph& local, const std::vector<bool>& on_boundary,
             std::span<const double> depth, double reach)
      : local_(local),
        on_boundary_(on_boundary),
        depth_(depth),
        reach_(reach),
        search_(local),
        clear_from_(local.size(), 0xffff'ffff) {}

  /// Finds the trusted pairs of one node. A node's depth is its distance to the boundary. Each pair
  /// is found from its deeper end, so a path within the sum of the two depths is within twice this
  /// one.
  std::vector<WeightedPair> pairs_from(std::uint32_t source) {
    double radius = std::max(reach_, 2 * depth_[source] * slack);
    for (const Arc arc : local_[source]) {
      radius = std::max(radius, arc.length);
    }
    std::vector<WeightedPair> pairs;
    search_.search(source, [&](std::uint32_t node, double distance) {
      if (distance > radius) {
        return graph::Step::stop;
      }
      const bool is_clear = mark_if_clear(source, node, distance, radius);
      if (std::pair(depth_[node], node) < std::pair(depth_[source], source)) {
        const bool is_trusted = is_clear || distance <= (depth_[source] + depth_[node]) * slack ||
                                std::ranges::binary_search(local_[source], node, {}, &Arc::node);
        if (is_trusted || distance <= reach_) {
          pairs.push_back({source, node, distance, is_trusted ? 1 : nearby_weight});
        }
      }
      return graph::Step::expand;
    });
    return pairs;
  }

 private:
  /// Returns whether a shortest path reaches this node without meeting the boundary. If so, the
  /// search must go on to wherever that path may lead.
  bool mark_if_clear(std::uint32_t source, std::uint32_t node, double distance, double& radius) {
    const auto leads_here = [&](Arc arc) {
      return clear_from_[arc.node] == source &&
             search_.distances()[arc.node] + arc.length <= distance * slack;
    };
    if (on_boundary_[node] || (node != source && std::ranges::none_of(local_[node], leads_here))) {
      return false;
    }
    clear_from_[node] = source;
    for (const Arc arc : local_[node]) {
      radius = on_boundary_[arc.node] ? radius : std::max(radius, distance + arc.length);
    }
    return true;
  }

  const graph::Graph& local_;
  const std::vector<bool>& on_boundary_;
  std::span<const double> depth_;
  double reach_;
  graph::Dijkstra search_;
  std::vector<std::uint32_t> clear_from_;
};

}  // namespace

std::vector<WeightedPair> trusted_pairs(const Context& context, const graph::Graph& local,
                                        const std::vector<bool>& on_boundary, double reach) {
  const std::vector<double> depth = distances_to_boundary(local, on_boundary);
  std::vector finders(thread_count(context), PairFinder(local, on_boundary, depth, reach));
  std::vector<std::vector<WeightedPair>> found(local.size());
  std::atomic<std::size_t> count = 0;
  parallel_for(thread_count(context), local.size(), [&](std::size_t source, std::size_t thread) {
    found[source] = finders[thread].pairs_from(source);
    count += found[source].size();
    require_memory(context, 400.0 * count, "Embedding with so large a `tau`");
  });
  std::vector<WeightedPair> pairs;
  for (const std::vector<WeightedPair>& some : found) {
    pairs.insert(pairs.end(), some.begin(), some.end());
  }
  return pairs;
}

}  // namespace cityties
