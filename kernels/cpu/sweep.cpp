// Searches a network from 16 origins at once. A node's times from all of them fill one cache line,
// and each arc updates them together.

#include "cpu/sweep.hpp"

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/sweep.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cityties::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using PathTag = hn::CappedTag<PathTicks, task_rows>;
constexpr std::uint32_t block_columns = 512;

/// Sets to = min(to, from + ticks) for each origin.
HWY_INLINE void relax(const PathTicks* HWY_RESTRICT from, PathTicks ticks,
                      PathTicks* HWY_RESTRICT to) {
  const PathTag tag;
  for (std::size_t lane = 0; lane < task_rows; lane += hn::Lanes(tag)) {
    const auto through = hn::Add(hn::Load(tag, from + lane), hn::Set(tag, ticks));
    hn::Store(hn::Min(hn::Load(tag, to + lane), through), tag, to + lane);
  }
}

class Sweeper final : public RowReader {
 public:
  explicit Sweeper(const Sweep& sweep)
      : sweep_(sweep), paths_(std::size_t{task_rows} * sweep.nodes()), reached_(sweep.nodes()) {}

  void read(const RowRequest& request, const BlockVisitor& visit) override {
    const auto [origins, destinations, limit] = request;
    if (!searched_.contains(origins.begin) || origins.end > searched_.end) {
      search(
          {origins.begin, std::min<std::uint32_t>(origins.begin + task_rows, sweep_.zones.size())});
    }
    for (Range block{0, destinations.begin}; block.end < destinations.end;) {
      block = {block.end, std::min(destinations.end, block.end + block_columns)};
      write_block(origins, block);
      visit({.data = seconds_.data(), .stride = block_columns, .columns = block});
    }
  }

 private:
  PathTicks* paths_of(std::size_t node) { return paths_.data() + node * task_rows; }

  /// Returns a node's path lengths. They hold stale values until the upward pass reaches the node
  /// or the downward pass sets them.
  PathTicks* reach(std::uint32_t node) {
    if (reached_[node] == 0) {
      reached_[node] = 1;
      std::fill_n(paths_of(node), task_rows, no_path);
    }
    return paths_of(node);
  }

  void search(Range origins) {
    searched_ = origins;
    for (std::uint32_t lane = 0; lane < origins.size(); ++lane) {
      const SweepArc zone = sweep_.zones[origins.begin + lane];
      reach(zone.node)[lane] = zone.ticks;
    }
    climb();
    descend();
  }

  void climb() {
    const SweepArcs& up = sweep_.up;
    for (auto next = reached_.rbegin();
         (next = std::find(next, reached_.rend(), 1)) != reached_.rend(); ++next) {
      const std::size_t node = reached_.rend() - next - 1;
      for (std::uint32_t arc = up.starts[node]; arc < up.starts[node + 1]; ++arc) {
        relax(paths_of(node), up.arcs[arc].ticks, reach(up.arcs[arc].node));
      }
    }
  }

  void descend() {
    const std::uint32_t* starts = sweep_.down.starts.data();
    const SweepArc* arcs = sweep_.down.arcs.data();
    const std::uint8_t* reached = reached_.data();
    PathTicks* paths = paths_.data();
    for (std::size_t node = 0, nodes = sweep_.nodes(); node < nodes; ++node) {
      alignas(64) std::array<PathTicks, task_rows> best;
      best.fill(no_path);
      if (reached[node] != 0) {
        relax(paths + node * task_rows, 0, best.data());
      }
      for (std::uint32_t arc = starts[node]; arc < starts[node + 1]; ++arc) {
        relax(paths + std::size_t{arcs[arc].node} * task_rows, arcs[arc].ticks, best.data());
      }
      std::ranges::copy(best, paths + node * task_rows);
    }
    std::ranges::fill(reached_, 0);
  }

  void write_block(Range origins, Range columns) {
    const PathTicks ticks_per_second = sweep_.ticks_per_second;
    const double seconds_per_tick = 1.0 / ticks_per_second;
    const SweepArc* zones = &sweep_.zones[columns.begin];
    const std::size_t count = columns.size();
    // Lanes past the last origin are read too, which stays within the node's cache line, but are
    // never passed on.
    const std::size_t first_lane = origins.begin - searched_.begin;
    const PathTicks* paths = paths_.data();
    std::array<PathTicks, block_columns> walks;
    for (std::size_t i = 0; i < count; ++i) {
      const PathTicks* node = paths + std::size_t{zones[i].node} * task_rows;
      for (std::size_t row = 0; row < group_rows; ++row) {
        seconds_[row * block_columns + i] = node[(first_lane + row) % task_rows];
      }
      walks[i] = zones[i].ticks;
    }
    for (std::uint32_t row = 0; row < origins.size(); ++row) {
      std::uint32_t* seconds = &seconds_[row * block_columns];
      for (std::size_t i = 0; i < count; ++i) {
        seconds[i] = trip_seconds(seconds[i], walks[i], ticks_per_second, seconds_per_tick);
      }
      if (columns.contains(origins.begin + row)) {
        seconds[origins.begin + row - columns.begin] = 0;
      }
    }
  }

  const Sweep& sweep_;
  /// The length of the shortest path so far, indexed [node][origin].
  hwy::AlignedVector<PathTicks> paths_;
  std::vector<std::uint8_t> reached_;
  Range searched_;
  alignas(64) std::array<std::uint32_t, group_rows * block_columns> seconds_{};
};

std::unique_ptr<RowReader> make_sweeper(const Sweep& sweep) {
  return std::make_unique<Sweeper>(sweep);
}

}  // namespace
}  // namespace cityties::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cityties::cpu {

HWY_EXPORT(make_sweeper);

std::unique_ptr<RowReader> make_sweeper(const Sweep& sweep) {
  return HWY_DYNAMIC_DISPATCH(make_sweeper)(sweep);
}

}  // namespace cityties::cpu
#endif
