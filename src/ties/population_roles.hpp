#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace cityties {

/// Who is in each zone, in the three parts that people play.
struct PopulationRoles {
  /// People there to be met.
  std::vector<double> met;
  /// How many of those a seeker from the zone does not meet, being that person.
  std::vector<double> selves;
  /// People who seek ties.
  std::vector<double> seekers;
};

/// Everybody both seeks and is met. Refuses a population that is not one for `zones` zones.
PopulationRoles whole_population(std::span<const double> population, std::size_t zones);

}  // namespace cityties
