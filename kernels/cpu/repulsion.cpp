// Computes t-SNE's repulsion over a tree of groups. The 16 points of a leaf go through the tree
// together, one in each vector lane.

#include "cpu/repulsion.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/repulsion.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cityties::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t leaf_points = 16;

struct Mass {
  Vector2 centre;
  float count;
};

struct Group {
  Mass mass;
  Vector2 low;
  Vector2 high;

  void join(const Group& other) {
    const float share = other.mass.count / (mass.count + other.mass.count);
    mass.centre.x += share * (other.mass.centre.x - mass.centre.x);
    mass.centre.y += share * (other.mass.centre.y - mass.centre.y);
    mass.count += other.mass.count;
    low = {std::min(low.x, other.low.x), std::min(low.y, other.low.y)};
    high = {std::max(high.x, other.high.x), std::max(high.y, other.high.y)};
  }

  /// Returns whether this group can count as one point, because it spans less than half its
  /// distance from every point of the other.
  [[nodiscard]] bool looks_small_from(const Group& other) const {
    const float east = std::max({other.low.x - mass.centre.x, mass.centre.x - other.high.x, 0.0F});
    const float north = std::max({other.low.y - mass.centre.y, mass.centre.y - other.high.y, 0.0F});
    const float side = std::max(high.x - low.x, high.y - low.y);
    return 4 * side * side < east * east + north * north;
  }
};

/// The groups at each level: first the leaves, then pairs of them, and so on up to a single group.
using Tree = std::vector<std::vector<Group>>;

Tree build_tree(std::span<const Vector2> points) {
  Tree tree(1);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Group single{{points[i], 1}, points[i], points[i]};
    i % leaf_points == 0 ? tree[0].push_back(single) : tree[0].back().join(single);
  }
  while (tree.back().size() > 1) {
    std::vector<Group> parents;
    for (std::size_t i = 0; const Group& child : tree.back()) {
      i++ % 2 == 0 ? parents.push_back(child) : parents.back().join(child);
    }
    tree.push_back(std::move(parents));
  }
  return tree;
}

std::span<const Vector2> points_of_leaf(std::span<const Vector2> points, std::size_t leaf) {
  const std::span rest = points.subspan(leaf * leaf_points);
  return rest.first(std::min(rest.size(), leaf_points));
}

void list_masses(const Tree& tree, std::span<const Vector2> points, std::size_t level,
                 std::size_t index, const Group& target, std::vector<Mass>& masses) {
  if (tree[level][index].looks_small_from(target)) {
    masses.push_back(tree[level][index].mass);
  } else if (level == 0) {
    for (const Vector2 point : points_of_leaf(points, index)) {
      masses.push_back({point, 1});
    }
  } else {
    for (std::size_t child = 2 * index; child < std::min(2 * index + 2, tree[level - 1].size());
         ++child) {
      list_masses(tree, points, level - 1, child, target, masses);
    }
  }
}

double repel_leaf(std::span<const Vector2> own, std::span<const Mass> masses, Vector2* forces) {
  const hn::CappedTag<float, leaf_points> tag;
  std::array<float, leaf_points> x{};
  std::array<float, leaf_points> y{};
  std::array<float, leaf_points> totals{};
  std::ranges::transform(own, x.begin(), &Vector2::x);
  std::ranges::transform(own, y.begin(), &Vector2::y);
  for (std::size_t lane = 0; lane < leaf_points; lane += hn::Lanes(tag)) {
    const auto one = hn::Set(tag, 1);
    const auto own_x = hn::LoadU(tag, &x[lane]);
    const auto own_y = hn::LoadU(tag, &y[lane]);
    auto force_x = hn::Zero(tag);
    auto force_y = force_x;
    auto total = force_x;
    for (const Mass mass : masses) {
      const auto east = own_x - hn::Set(tag, mass.centre.x);
      const auto north = own_y - hn::Set(tag, mass.centre.y);
      const auto q = one / hn::MulAdd(east, east, hn::MulAdd(north, north, one));
      const auto weighted = q * hn::Set(tag, mass.count);
      total += weighted;
      force_x = hn::MulAdd(weighted * q, east, force_x);
      force_y = hn::MulAdd(weighted * q, north, force_y);
    }
    hn::StoreU(force_x, tag, &x[lane]);
    hn::StoreU(force_y, tag, &y[lane]);
    hn::StoreU(total, tag, &totals[lane]);
  }
  double total = 0;
  for (std::size_t i = 0; i < own.size(); ++i) {
    forces[i] = {x[i], y[i]};
    total += totals[i] - 1.0;  // each point met itself
  }
  return total;
}

double repel(std::span<const Vector2> points, std::span<Vector2> forces, int threads) {
  const Tree tree = build_tree(points);
  std::vector<double> totals(tree[0].size());
  parallel_chunks(threads, totals.size(), 8, [&](std::size_t begin, std::size_t end, std::size_t) {
    std::vector<Mass> masses;
    for (std::size_t leaf = begin; leaf < end; ++leaf) {
      masses.clear();
      list_masses(tree, points, tree.size() - 1, 0, tree[0][leaf], masses);
      totals[leaf] = repel_leaf(points_of_leaf(points, leaf), masses, &forces[leaf * leaf_points]);
    }
  });
  return std::accumulate(totals.begin(), totals.end(), 0.0);
}

}  // namespace
}  // namespace cityties::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cityties::cpu {

HWY_EXPORT(repel);

double repel(std::span<const Vector2> points, std::span<Vector2> forces, int threads) {
  return HWY_DYNAMIC_DISPATCH(repel)(points, forces, threads);
}

}  // namespace cityties::cpu
#endif
