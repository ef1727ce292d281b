#pragma once

// SMACOF as the textbook has it, on whole matrices.

#include <cstddef>

#include "reference/ties.hpp"

namespace cityties::reference {

/// Points are rows. A pair whose distance is NaN has no weight.
double stress(const Matrix& points, const Matrix& distances, const Matrix& weights);

/// V+ B(Z) Z, by Gaussian elimination on V + 11'.
Matrix guttman_step(const Matrix& points, const Matrix& distances, const Matrix& weights);

Matrix distances_among(const Matrix& points);

/// Floyd and Warshall's; infinity where there is no edge or path.
Matrix shortest_paths(Matrix lengths);

}  // namespace cityties::reference
