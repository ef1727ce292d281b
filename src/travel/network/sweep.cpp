#include "travel/network/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/refuse.hpp"

namespace cityties {
namespace {

constexpr double outside = -1;

/// Returns, for each node, the longest way to it from a zone that only climbs by these arcs, or
/// `outside` if there is none.
std::vector<double> longest_climbs(const graph::Graph& arcs, std::span<const graph::Arc> zones,
                                   std::span<const std::uint32_t> top_down) {
  std::vector<double> longest(arcs.size(), outside);
  for (const graph::Arc zone : zones) {
    longest[zone.node] = std::max(longest[zone.node], zone.length);
  }
  for (auto node = top_down.rbegin(); node != top_down.rend(); ++node) {
    for (const graph::Arc arc :
         longest[*node] == outside ? std::span<const graph::Arc>() : arcs[*node]) {
      longest[arc.node] = std::max(longest[arc.node], longest[*node] + arc.length);
    }
  }
  return longest;
}

PathTicks choose_ticks_per_second(double longest) {
  for (const PathTicks ticks : {10'000, 1000, 100}) {
    if ((longest + 2) * ticks < 0.99 * no_path) {
      return ticks;
    }
  }
  refuse("Trips on this network can take {:.0f} days. Check the unit of its links' times.",
         longest / 86'400);
}

}  // namespace

PreparedSweep prepare_sweep(const graph::Hierarchy& hierarchy, std::span<const graph::Arc> zones) {
  std::vector<std::uint32_t> order(hierarchy.levels.size());
  std::iota(order.begin(), order.end(), 0);
  // Within a level, nodes with equally many arcs are put together, so that the CPU can predict the
  // loop over their arcs.
  std::ranges::stable_sort(order, std::greater{}, [&](std::uint32_t node) {
    return std::pair(hierarchy.levels[node], hierarchy.down[node].size());
  });
  const std::vector<double> climbs = longest_climbs(hierarchy.up, zones, order);
  const std::vector<double> descents = longest_climbs(hierarchy.down, zones, order);
  std::erase_if(order,
                [&](auto node) { return climbs[node] == outside && descents[node] == outside; });

  PreparedSweep prepared{.sweep = {},
                         .longest = std::ranges::max(climbs) + std::ranges::max(descents)};
  Sweep& sweep = prepared.sweep;
  sweep.ticks_per_second = choose_ticks_per_second(prepared.longest);
  std::vector<std::uint32_t> numbers(hierarchy.levels.size());
  for (std::uint32_t number = 0; number < order.size(); ++number) {
    numbers[order[number]] = number;
    if (number == 0 || hierarchy.levels[order[number]] != hierarchy.levels[order[number - 1]]) {
      sweep.level_starts.push_back(number);
    }
  }
  sweep.level_starts.push_back(static_cast<std::uint32_t>(order.size()));

  const auto to_ticks = [&](graph::Arc arc) {
    return SweepArc{numbers[arc.node],
                    static_cast<PathTicks>(std::lround(arc.length * sweep.ticks_per_second))};
  };
  const auto lay_out = [&](const graph::Graph& graph, const std::vector<double>& longest) {
    SweepArcs laid_out{.starts = {0}, .arcs = {}};
    for (const std::uint32_t node : order) {
      if (longest[node] != outside) {
        std::ranges::transform(graph[node], std::back_inserter(laid_out.arcs), to_ticks);
      }
      laid_out.starts.push_back(static_cast<std::uint32_t>(laid_out.arcs.size()));
    }
    return laid_out;
  };
  sweep.up = lay_out(hierarchy.up, climbs);
  sweep.down = lay_out(hierarchy.down, descents);
  std::ranges::transform(zones, std::back_inserter(sweep.zones), to_ticks);
  return prepared;
}

}  // namespace cityties
