#pragma once

#include <cstdint>

#include "cityties/context.hpp"
#include "cityties/neighbours.hpp"

namespace cityties {

/// A triangle's excess is its longest side less the other two. It is positive if the triangle
/// inequality is broken.
struct TriangleExcess {
  std::uint64_t triangles = 0;
  /// The excess at index floor(share * triangles), when all are sorted from the largest. It is
  /// -infinity if there are no triangles.
  double quantile = 0;
};

/// Counts a network's triangles and finds a quantile of their excesses. It stores only the largest
/// excesses, never all the triangles.
TriangleExcess triangle_excess(const Context& context, const Neighbours& links, double share);

}  // namespace cityties
