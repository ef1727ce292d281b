#pragma once

// Classical scaling: the top eigenvectors of -J D^2 J / 2, where J centres, each times the root of
// its eigenvalue. An axis whose eigenvalue is not above 0 is all zeros.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "cityties/context.hpp"
#include "common/smacof.hpp"
#include "graph/graph.hpp"

namespace cityties {

/// [dimension][point]
using Axes = std::vector<double>;

/// Swaps [row][column] for [column][row].
std::vector<double> transposed(std::span<const double> values, std::size_t rows);

/// Of the majorizer's job, which must have every distance.
Axes classical_scaling(Majorizer& majorizer, std::size_t points, std::size_t dimensions);

/// Points from which distances to all others are measured, in order: all of them, if `wanted`
/// allows, and otherwise a fixed random choice.
std::vector<std::uint32_t> choose_landmarks(std::size_t points, std::size_t wanted);

/// Scales the landmarks, and places the other points from their distances to those, as in "Sparse
/// multidimensional scaling using landmark points". `distances` is [landmark][point].
Axes landmark_scaling(const Context& context, std::span<const std::uint32_t> landmarks,
                      std::span<const float> distances, std::size_t dimensions);

/// Of shortest paths in an undirected graph, each component about the origin. It is exact up to
/// some 3,500 nodes, and takes fewer landmarks as the graph grows.
Axes geodesic_scaling(const Context& context, const graph::Graph& graph, std::size_t dimensions);

}  // namespace cityties
