#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "graph/graph.hpp"

namespace cityties::graph {

inline constexpr double unreached = std::numeric_limits<double>::infinity();

/// What a search does with a node once its distance is final.
enum class Step : std::uint8_t { expand, skip, stop };

/// Runs Dijkstra's search many times in the same memory. Each search costs only as much as it
/// explores.
class Dijkstra {
 public:
  explicit Dijkstra(const Graph& graph) : graph_(graph), distances_(graph.size(), unreached) {}

  /// Calls decide(node, distance) for each node in order of distance.
  template <class Decide>
  void search(std::uint32_t source, const Decide& decide) {
    for (const std::uint32_t node : touched_) {
      distances_[node] = unreached;
    }
    touched_.clear();
    queue_.clear();
    offer({source, 0});
    while (!queue_.empty()) {
      std::ranges::pop_heap(queue_, std::greater{}, &Arc::length);
      const auto [node, distance] = queue_.back();
      queue_.pop_back();
      const Step step = distance > distances_[node] ? Step::skip : decide(node, distance);
      if (step == Step::stop) {
        return;
      }
      if (step == Step::expand) {
        for (const Arc arc : graph_[node]) {
          offer({arc.node, distance + arc.length});
        }
      }
    }
  }

  void search(std::uint32_t source) {
    search(source, [](std::uint32_t, double) { return Step::expand; });
  }

  /// Returns the shortest distance to each node that the last search found.
  [[nodiscard]] std::span<const double> distances() const { return distances_; }

 private:
  void offer(Arc path) {
    if (path.length < distances_[path.node]) {
      if (distances_[path.node] == unreached) {
        touched_.push_back(path.node);
      }
      distances_[path.node] = path.length;
      queue_.push_back(path);
      std::ranges::push_heap(queue_, std::greater{}, &Arc::length);
    }
  }

  const Graph& graph_;
  std::vector<double> distances_;
  std::vector<std::uint32_t> touched_;
  std::vector<Arc> queue_;
};

}  // namespace cityties::graph
