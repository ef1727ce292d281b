#pragma once

#include <cstdint>
#include <vector>

#include "cityties/ties.hpp"
#include "ties/population_roles.hpp"
#include "travel/source.hpp"

namespace cityties {

/// The order in which zones are ranked. Each city's zones are consecutive, in the order in which
/// the source makes rows fastest.
struct Arrangement {
  std::vector<std::uint32_t> order;
  std::vector<std::uint32_t> city_starts;

  /// Puts the people in this order, and removes the seekers from the options' buffer zones.
  [[nodiscard]] PopulationRoles arranged(PopulationRoles roles, const TieOptions& options) const;
};

Arrangement arrange(const TravelSource& source, const TieOptions& options);

}  // namespace cityties
