#pragma once

// Whether an outbreak spreads evenly in all directions on the manifold of flows from its origin.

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
  /// [node]: people who move between it and the origin, and its cases. The origin's are not read.
  std::vector<double> flows{};
  std::vector<double> cases{};
  /// Pairs of nodes that touch; their amounts are not read. If empty, those whose Voronoi cells do.
  std::vector<Flow> adjacent{};
};

/// [node]: the flow between it and the origin, both ways together.
std::vector<double> flows_with(std::uint32_t origin, std::size_t nodes,
                               std::span<const Flow> flows);

/// One or more eighths of the plane, anticlockwise from the x axis.
struct Sector {
  double from_degrees = 0;
  double to_degrees = 0;
  LineFit line{};
  /// Whether its 95% intervals of slope and intercept both overlap those of all the nodes.
  bool agrees = false;
};

/// Lines are of ln(1 + cases) on ln(distance from the origin).
struct Isotropy {
  /// [node], with the origin at 0.
  std::vector<PlanePoint> points{};
  LineFit line{};
  std::vector<Sector> sectors{};
  bool isotropic = false;

  [[nodiscard]] double r2() const { return line.r * line.r; }
};

/// Sectors of under three nodes are merged into their smaller neighbour.
Isotropy test_isotropy(std::span<const PlanePoint> points, std::uint32_t origin,
                       std::span<const double> cases);

/// Nodes are 1 - ln((flow + b * adjacent) / the largest such) apart, and Isomap keeps the distances
/// up to `radius`.
struct SpreadSetting {
  double b = 0;
  double radius = 0;
  double r2 = 0;
};

struct SpreadFit {
  /// What b is measured in: 1, or the smallest flow if that is less.
  double flow_unit = 1;
  std::vector<SpreadSetting> tried{};
  SpreadSetting best{};
  Isotropy manifold{};
  /// In kilometres.
  Isotropy geography{};
  /// Of ln(1 + cases) on ln(1 + flow), with no embedding.
  LineFit flow_alone{};
};

SpreadFit fit_spread(const Context& context, const Outbreak& outbreak);

}  // namespace cityties
