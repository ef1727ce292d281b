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

/// Symmetric matrices in the caller's memory. NaN is a distance that is not known. float32 is
/// worked on in float32, and neither it nor float64 is copied.
struct DistanceMatrix {
  Numbers distances;
  std::size_t points = 0;
  /// All 1 if there are none. The diagonal is not read.
  std::optional<Numbers> weights{};
};

struct WeightedPair {
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  double distance = 0;
  double weight = 1;
};

/// The known distances alone. A pair may be given both ways round, if alike.
struct DistanceList {
  std::span<const WeightedPair> pairs;
  std::size_t points = 0;
};

struct SmacofOptions {
  std::size_t dimensions = 5;
  /// Exactly this many steps. Otherwise it stops at the tolerance, or with a warning at 10,000.
  std::optional<std::size_t> steps{};
  /// Stops once a step takes less than this share off the stress.
  double tolerance = 1e-6;
  /// Tries reduced rank extrapolation after every 50 steps, and keeps it if the stress falls.
  bool extrapolate = true;
  /// [point][dimension]. Without one, it starts from classical scaling.
  std::vector<double> start{};
};

struct Embedding {
  Device device = Device::cpu;
  std::size_t dimensions = 0;
  /// [point][dimension]
  std::vector<double> coordinates{};
  /// Of the start, and after each step.
  std::vector<double> stresses{};
  /// sqrt(stress / sum of weight * distance^2), which has no unit.
  double relative_stress = 0;
  /// [point]. Groups that no weighted pair joins are embedded apart and set side by side, from the
  /// largest, which is 0.
  std::vector<std::uint32_t> component{};
  std::size_t components = 1;

  [[nodiscard]] std::size_t points() const { return component.size(); }
  [[nodiscard]] double stress() const { return stresses.back(); }
  [[nodiscard]] double distance(std::size_t first, std::size_t second) const;
  [[nodiscard]] std::vector<double> axis(std::size_t dimension) const;
};

/// Any thread count gives the same bits, and devices agree to rounding. A fault in one pair throws
/// PairError.
Embedding smacof(const Context& context, const DistanceMatrix& matrix,
                 const SmacofOptions& options = {});

/// Takes memory in proportion to the pairs.
Embedding smacof(const Context& context, const DistanceList& list,
                 const SmacofOptions& options = {});

}  // namespace cityties
