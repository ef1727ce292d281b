#pragma once

#include <span>

namespace cityties::cpu {

struct Vector2 {
  float x = 0;
  float y = 0;
};

/// Computes t-SNE's repulsion. With q = 1 / (1 + distance^2), it sets each point's force to the sum
/// over the others of q^2 (own - other), and returns the sum of q over all ordered pairs. Far
/// groups count as one point, as in Barnes-Hut, so it is quick if each aligned run of 16, 32, 64 or
/// more points lies close together.
double repel(std::span<const Vector2> points, std::span<Vector2> forces, int threads);

}  // namespace cityties::cpu
