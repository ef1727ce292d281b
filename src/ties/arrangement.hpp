#pragma once

#include <cstdint>
#include <vector>

#include "cityties/ties.hpp"
#include "ties/population_roles.hpp"
#include "travel/source.hpp"

namespace cityties {

/// The order in which zones are ranked: city by city, and within each as the source prefers.
struct Arrangement {
  std::vector<std::uint32_t> order;
  std::vector<std::uint32_t> city_starts;

  /// The crowd in this order, with no seekers in the options' buffer.
  [[nodiscard]] PopulationRoles arranged(PopulationRoles roles, const TieOptions& options) const;
};

Arrangement arrange(const TravelSource& source, const TieOptions& options);

}  // namespace cityties
