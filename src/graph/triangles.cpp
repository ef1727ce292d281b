#include "graph/triangles.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "core/parallel.hpp"
#include "core/resources.hpp"

namespace cityties {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Keeps each link only at the end that has fewer links. Each triangle is then met once, and a node
/// with many links costs little.
Neighbours oriented(const Neighbours& links) {
  Neighbours onward(links.size());
  const auto rank = [&](std::uint32_t node) { return std::pair(links[node].size(), node); };
  for (std::uint32_t node = 0; node < links.size(); ++node) {
    std::ranges::copy_if(links[node], std::back_inserter(onward[node]),
                         [&](NearNode other) { return rank(other.node) > rank(node); });
  }
  return onward;
}

/// Counts the triangles that one thread meets, and keeps their largest excesses.
class alignas(64) ExcessTally {
 public:
  ExcessTally(const Neighbours& onward, std::size_t wanted)
      : onward_(onward), wanted_(wanted), from_corner_(onward.size(), NAN) {}

  void add_triangles_at(std::size_t corner) {
    for (const NearNode side : onward_[corner]) {
      from_corner_[side.node] = side.distance;
    }
    for (const NearNode first : onward_[corner]) {
      std::uint64_t closed = 0;
      for (const NearNode second : onward_[first.node]) {
        // Where there is no third side, NaN fails both comparisons.
        const double third = from_corner_[second.node];
        const double excess = 2 * std::max(std::max(first.distance, second.distance), third) -
                              (first.distance + second.distance + third);
        closed += third < infinity ? 1 : 0;
        if (excess > floor_) {
          keep(excess);
        }
      }
      triangles += closed;
    }
    for (const NearNode side : onward_[corner]) {
      from_corner_[side.node] = NAN;
    }
  }

  std::uint64_t triangles = 0;
  std::vector<double> largest;

 private:
  void keep(double excess) {
    largest.push_back(excess);
    if (largest.size() == 2 * wanted_) {
      std::ranges::nth_element(largest, largest.begin() + wanted_ - 1, std::greater{});
      largest.resize(wanted_);
      floor_ = largest.back();
    }
  }

  const Neighbours& onward_;
  std::size_t wanted_;
  std::vector<double> from_corner_;
  double floor_ = -infinity;
};

}  // namespace

TriangleExcess triangle_excess(const Context& context, const Neighbours& links, double share) {
  const Neighbours onward = oriented(links);
  double most_triangles = 0;
  for (const std::vector<NearNode>& sides : onward) {
    most_triangles += 0.5 * sides.size() * (sides.size() - 1.0);
  }
  const int threads = thread_count(context);
  const double wanted = share * most_triangles + 1;
  require_memory(context, 32 * wanted * threads, "Ranking the triangles");
  std::vector tallies(threads, ExcessTally(onward, static_cast<std::size_t>(wanted)));
  parallel_for(threads, onward.size(), [&](std::size_t corner, std::size_t thread) {
    tallies[thread].add_triangles_at(corner);
    if (thread == 0) {
      report_progress(context, "Measuring triangles", 1.0 * corner / onward.size());
    }
  });

  TriangleExcess found{.quantile = -infinity};
  std::vector<double> largest;
  for (const ExcessTally& tally : tallies) {
    found.triangles += tally.triangles;
    largest.insert(largest.end(), tally.largest.begin(), tally.largest.end());
  }
  if (found.triangles > 0) {
    const auto chosen = largest.begin() + static_cast<std::ptrdiff_t>(share * found.triangles);
    std::ranges::nth_element(largest, chosen, std::greater{});
    found.quantile = *chosen;
  }
  return found;
}

}  // namespace cityties
