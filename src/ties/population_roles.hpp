#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace cityties {

/// The people of each zone, by the role that they play in a count. The roles differ in a buffer
/// zone, whose people seek no ties, and in a sample, where a point stands for many people.
struct PopulationRoles {
  /// The people who can be met.
  std::vector<double> met;
  /// How many of those a seeker from the same zone does not meet, because nobody meets themselves.
  std::vector<double> selves;
  /// The people who seek ties.
  std::vector<double> seekers;
};

/// Returns the roles in which everybody both seeks and is met. Refuses unless each of the `zones`
/// zones has a valid population.
PopulationRoles whole_population(std::span<const double> population, std::size_t zones);

}  // namespace cityties
