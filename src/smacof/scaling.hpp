#pragma once

// Classical scaling gives SMACOF its start. With D^2 the squared distances and J the matrix that
// subtracts the mean, the axes are the top eigenvectors of -J D^2 J / 2, each times the square root
// of its eigenvalue. An axis whose eigenvalue is not above 0 is all zeros.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "cityties/context.hpp"
#include "common/smacof.hpp"
#include "graph/graph.hpp"

namespace cityties {

/// Coordinates, indexed [dimension][point].
using Axes = std::vector<double>;

/// Swaps [row][column] for [column][row].
std::vector<double> transposed(std::span<const double> values, std::size_t rows);

/// Applies classical scaling to the majorizer's job, which must have every distance.
Axes classical_scaling(Majorizer& majorizer, std::size_t points, std::size_t dimensions);

/// Chooses the landmarks, which are the points whose distances to all others are measured. They are
/// all the points if `wanted` allows, and otherwise a fixed random choice, in rising order.
std::vector<std::uint32_t> choose_landmarks(std::size_t points, std::size_t wanted);

/// Scales the landmarks, and places the other points from their distances to those, as in "Sparse
/// multidimensional scaling using landmark points". `distances` is [landmark][point].
Axes landmark_scaling(const Context& context, std::span<const std::uint32_t> landmarks,
                      std::span<const float> distances, std::size_t dimensions);

/// Applies classical scaling to the shortest paths of an undirected graph, centring each component
/// on the origin. It is exact up to about 3,500 nodes, and uses fewer landmarks as the graph grows.
Axes geodesic_scaling(const Context& context, const graph::Graph& graph, std::size_t dimensions);

}  // namespace cityties
