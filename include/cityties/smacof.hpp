#pragma once

// Places points so that their distances match given ones: SMACOF lowers the stress, the sum over
// pairs of weight * (distance in the embedding - given distance)^2, and no step raises it.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "cityties/context.hpp"
#include "cityties/stored_times.hpp"

namespace cityties {

inline constexpr std::size_t max_dimensions = 16;
inline constexpr std::size_t max_embedded_points = 10'000'000;
inline constexpr std::size_t max_smacof_steps = 1'000'000;
inline constexpr double max_embedded_distance = 1e12;
inline constexpr double max_pair_weight = 1e9;

/// Symmetric matrices in the caller's memory, in which NaN is a distance that is not known. Neither
/// float32 nor float64 is copied, and float32 is worked on in single precision.
struct DistanceMatrix {
  Numbers distances;
  std::size_t points = 0;
  /// If no weights are given, all are 1. The diagonal is not read.
  std::optional<Numbers> weights{};
};

struct WeightedPair {
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  double distance = 0;
  double weight = 1;
};

/// Lists only the distances that are known. A pair may be given both ways round if the two agree.
struct DistanceList {
  std::span<const WeightedPair> pairs;
  std::size_t points = 0;
};

struct SmacofOptions {
  std::size_t dimensions = 5;
  /// If this is set, exactly this many steps are taken. Otherwise the run stops at the tolerance,
  /// or with a warning after 10,000 steps.
  std::optional<std::size_t> steps{};
  /// The run stops once a step lowers the stress by less than this share.
  double tolerance = 1e-6;
  /// Tries reduced rank extrapolation after every 50 steps, and keeps it if the stress falls.
  bool extrapolate = true;
  /// The starting coordinates, indexed [point][dimension]. If they are empty, classical scaling
  /// supplies them.
  std::vector<double> start{};
};

struct Embedding {
  Device device = Device::cpu;
  std::size_t dimensions = 0;
  /// The coordinates are indexed [point][dimension].
  std::vector<double> coordinates{};
  /// The stress at the start, and after each step.
  std::vector<double> stresses{};
  /// This is sqrt(stress / sum of weight * distance^2), which has no unit.
  double relative_stress = 0;
  /// The connected component of each point, numbered from the largest. Components, which no
  /// weighted pair joins, are embedded apart and set side by side.
  std::vector<std::uint32_t> component{};
  std::size_t components = 1;

  [[nodiscard]] std::size_t points() const { return component.size(); }
  [[nodiscard]] double stress() const { return stresses.back(); }
  [[nodiscard]] double distance(std::size_t first, std::size_t second) const;
  [[nodiscard]] std::vector<double> axis(std::size_t dimension) const;
};

/// Embeds a matrix of distances. Any thread count gives the same bits, and devices agree to
/// rounding. A fault in one pair throws PairError.
Embedding smacof(const Context& context, const DistanceMatrix& matrix,
                 const SmacofOptions& options = {});

/// Embeds a list of distances, in memory proportional to their number.
Embedding smacof(const Context& context, const DistanceList& list,
                 const SmacofOptions& options = {});

}  // namespace cityties
