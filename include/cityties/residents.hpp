#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "cityties/context.hpp"
#include "cityties/places.hpp"
#include "cityties/ties.hpp"

namespace cityties {

/// Individual people, who are counted as zones of one person each. Each vector has an entry per
/// resident.
struct Residents {
  std::size_t zone_count = 0;
  std::vector<std::uint32_t> zones{};
  Places places{};
  /// Each is 1, except that the last resident of a zone also carries any fraction of its
  /// population.
  std::vector<double> population{};
};

/// Scatters each zone's people about its place, in a Gaussian whose standard deviation is 1.2 times
/// the radius of a circle of its area (appendix S4.1 of "Great cities look small").
Residents draw_residents(const Context& context, const Places& places,
                         std::span<const double> population, std::span<const double> area_km2,
                         std::uint64_t seed);

/// Adds up the residents' ties by zone. `reachable` becomes the mean over a zone's residents, and
/// NaN where nobody lives.
Ties sum_to_zones(Ties ties, const Residents& residents);

}  // namespace cityties
