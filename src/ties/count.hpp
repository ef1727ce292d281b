#pragma once

#include "cityties/ties.hpp"
#include "ties/population_roles.hpp"

namespace cityties {

enum class Incoming : bool { skip, count };

/// Does what count_ties does, but the people who seek ties need not be those who are met. With
/// Incoming::skip, incoming ties are left at 0.
Ties count_ties_among(const Context& context, const TravelTimes& times, PopulationRoles roles,
                      const TieOptions& options, Incoming incoming);

}  // namespace cityties
