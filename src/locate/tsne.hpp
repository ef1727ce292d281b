#pragma once

#include <cstdint>
#include <vector>

#include "cityties/manifold.hpp"
#include "cityties/places.hpp"

namespace cityties {

/// The perplexity is a third of this, or of the neighbours that there are.
inline constexpr std::size_t tsne_neighbours = 90;

/// t-SNE onto a plane, from a random start.
std::vector<PlanePoint> tsne(const Context& context, const Neighbours& nearest, std::uint64_t seed);

}  // namespace cityties
