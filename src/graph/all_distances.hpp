#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "graph/dijkstra.hpp"

namespace cityties::graph {

/// Finds the distances from one node to all others, and keeps its memory for the next search. Nodes
/// wait in buckets of distance, each half the mean arc wide. A bucket's nodes are taken in the
/// order they came, and again if their distance improves, which costs less than keeping a heap.
class AllDistances {
 public:
  explicit AllDistances(const Graph& graph) : graph_(graph), distances_(graph.size()) {
    double arcs = 0;
    double length = 0;
    for (const std::vector<Arc>& from_node : graph) {
      for (const Arc arc : from_node) {
        ++arcs;
        length += arc.length;
      }
    }
    buckets_per_length_ = length > 1e-100 ? 2 * arcs / length : 0;
  }

  /// Returns the distance to each node. The result lasts until the next search.
  std::span<const double> from(std::uint32_t source) {
    std::ranges::fill(distances_, unreached);
    offer({source, 0});
    for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
      for (std::size_t turn = 0; turn < buckets_[bucket].size(); ++turn) {
        if (const auto [node, distance] = buckets_[bucket][turn]; distance == distances_[node]) {
          for (const Arc arc : graph_[node]) {
            offer({arc.node, distance + arc.length});
          }
        }
      }
      buckets_[bucket].clear();
    }
    return distances_;
  }

 private:
  void offer(Arc path) {
    if (path.length < distances_[path.node]) {
      distances_[path.node] = path.length;
      const auto bucket =
          static_cast<std::size_t>(static_cast<std::int64_t>(path.length * buckets_per_length_));
      if (bucket >= buckets_.size()) {
        buckets_.resize(bucket + 1);
      }
      buckets_[bucket].push_back(path);
    }
  }

  const Graph& graph_;
  std::vector<double> distances_;
  double buckets_per_length_ = 0;
  std::vector<std::vector<Arc>> buckets_;
};

}  // namespace cityties::graph
