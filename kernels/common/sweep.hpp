#pragma once

// One-to-all shortest paths on a contraction hierarchy, as in "PHAST: Hardware-accelerated shortest
// path trees". Every shortest path climbs the hierarchy and then descends it, so a search is one
// pass up the nodes and one pass down, with no queue, and many origins can go side by side.

#include <cstdint>
#include <vector>

#include "core/host_device.hpp"

namespace cityties {

/// The length of a path in ticks, each a fixed fraction of a second. Two lengths add up without
/// overflow.
using PathTicks = std::uint32_t;
inline constexpr PathTicks no_path = 0x7fff'ffff;

struct SweepArc {
  /// The node at the arc's upper end. Higher nodes have lower numbers.
  std::uint32_t node;
  PathTicks ticks;
};

/// The arcs of all nodes in one array. Node v has arcs[starts[v]] up to arcs[starts[v + 1]].
struct SweepArcs {
  std::vector<std::uint32_t> starts;
  std::vector<SweepArc> arcs;
};

/// A contraction hierarchy laid out for sweeping. Nodes are numbered from the top level down, and
/// no arc stays within a level.
struct Sweep {
  /// `up` has the arcs that leave each node upwards, and `down` those that come down to it.
  SweepArcs up;
  SweepArcs down;
  /// The first node of each level, followed by the number of nodes.
  std::vector<std::uint32_t> level_starts;
  /// For each zone, the node where it joins the network and the length of the walk there.
  std::vector<SweepArc> zones;
  PathTicks ticks_per_second = 1;

  [[nodiscard]] std::uint32_t nodes() const { return level_starts.back(); }
};

/// Finishes a trip by adding the last walk and rounding up to whole seconds. Returns 0xffffffff if
/// there is no way. Dividing as doubles is exact here, and unlike integer division it is
/// vectorised.
CITYTIES_SHARED std::uint32_t trip_seconds(PathTicks path, PathTicks walk,
                                           PathTicks ticks_per_second, double seconds_per_tick) {
  const PathTicks known = path < no_path ? path + walk : 0;
  const double rounded_up = static_cast<std::int32_t>(known + ticks_per_second - 1) + 0.5;
  const auto seconds = static_cast<std::int32_t>(rounded_up * seconds_per_tick);
  return path < no_path ? seconds : -1;
}

}  // namespace cityties
