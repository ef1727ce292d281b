#pragma once

#include <cstdint>
#include <vector>

#include "cityties/manifold.hpp"
#include "cityties/places.hpp"

namespace cityties {

/// Each point has at most this many neighbours. The perplexity is a third of the number that it
/// has.
inline constexpr std::size_t tsne_neighbours = 90;

/// Lays the points out on a plane by t-SNE, from a random start.
std::vector<PlanePoint> tsne(const Context& context, const Neighbours& nearest, std::uint64_t seed);

}  // namespace cityties
