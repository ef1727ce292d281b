#pragma once

#include <cstdint>

#include "cityties/context.hpp"
#include "cityties/neighbours.hpp"

namespace cityties {

/// A triangle's excess is its longest side less the other two.
struct TriangleExcess {
  std::uint64_t triangles = 0;
  /// The one at floor(share * triangles), counting from 0 at the largest; -infinity without any.
  double quantile = 0;
};

/// Keeps only the largest excesses, never all the triangles.
TriangleExcess triangle_excess(const Context& context, const Neighbours& links, double share);

}  // namespace cityties
