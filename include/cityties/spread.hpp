#pragma once

// Tests whether an outbreak spreads evenly in all directions, once places are laid out by their
// flows from its origin.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "cityties/context.hpp"
#include "cityties/manifold.hpp"
#include "cityties/places.hpp"
#include "cityties/statistics.hpp"

namespace cityties {

inline constexpr std::size_t min_spread_nodes = 7;
inline constexpr std::size_t max_spread_nodes = 100'000;

struct Outbreak {
  Places places;
  std::uint32_t origin = 0;
  /// For each node, the people who move between it and the origin, and its cases. The origin's own
  /// entries are not read.
  std::vector<double> flows{};
  std::vector<double> cases{};
  /// The pairs of nodes that touch, whose amounts are not read. If there are none, nodes touch
  /// where their Voronoi cells do.
  std::vector<Flow> adjacent{};
};

/// Returns the flow between each node and the origin, in both directions together.
std::vector<double> flows_with(std::uint32_t origin, std::size_t nodes,
                               std::span<const Flow> flows);

/// A wedge of one or more eighths of the plane, counted anticlockwise from the x axis.
struct Sector {
  double from_degrees = 0;
  double to_degrees = 0;
  LineFit line{};
  /// Whether its 95% intervals of slope and intercept both overlap those of all the nodes.
  bool agrees = false;
};

/// Compares the spread in each direction. Every line here regresses ln(1 + cases) on ln(distance
/// from the origin).
struct Isotropy {
  /// The position of each node, with the origin at 0.
  std::vector<PlanePoint> points{};
  LineFit line{};
  std::vector<Sector> sectors{};
  bool isotropic = false;

  [[nodiscard]] double r2() const { return line.r * line.r; }
};

/// Fits a line in each sector. A sector of fewer than three nodes is merged into its smaller
/// neighbour.
Isotropy test_isotropy(std::span<const PlanePoint> points, std::uint32_t origin,
                       std::span<const double> cases);

/// The settings of an embedding. Two nodes are 1 - ln((flow + b * adjacent) / the largest such sum)
/// apart, and Isomap keeps the distances up to `radius`.
struct SpreadSetting {
  double b = 0;
  double radius = 0;
  double r2 = 0;
};

struct SpreadFit {
  /// The unit of b, which is 1, or the smallest flow if that is less.
  double flow_unit = 1;
  std::vector<SpreadSetting> tried{};
  SpreadSetting best{};
  Isotropy manifold{};
  /// The same test on the real map, in kilometres.
  Isotropy geography{};
  /// The regression of ln(1 + cases) on ln(1 + flow), which uses no embedding.
  LineFit flow_alone{};
};

SpreadFit fit_spread(const Context& context, const Outbreak& outbreak);

}  // namespace cityties
