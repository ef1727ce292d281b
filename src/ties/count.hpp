#pragma once

#include "cityties/ties.hpp"
#include "ties/population_roles.hpp"

namespace cityties {

enum class Incoming : bool { skip, count };

/// count_ties for any crowd. With Incoming::skip, those ties are left 0.
Ties count_ties_among(const Context& context, const TravelTimes& times, PopulationRoles roles,
                      const TieOptions& options, Incoming incoming);

}  // namespace cityties
