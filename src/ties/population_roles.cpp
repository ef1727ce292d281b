#include "ties/population_roles.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cityties/ties.hpp"
#include "core/refuse.hpp"

namespace cityties {

PopulationRoles whole_population(std::span<const double> population, std::size_t zones) {
  if (population.size() != zones) {
    refuse("There are {} populations for {} zones. Give one per zone.", population.size(), zones);
  }
  PopulationRoles roles{.met = {population.begin(), population.end()},
                        .selves = std::vector<double>(zones),
                        .seekers = {population.begin(), population.end()}};
  for (std::size_t zone = 0; zone < zones; ++zone) {
    if (!std::isfinite(population[zone]) || population[zone] < 0) {
      refuse("Zone {} (counting from 0) has a population of {}. Give a finite number, 0 or more.",
             zone, population[zone]);
    }
    roles.selves[zone] = std::min(population[zone], 1.0);
  }
  if (const double total = std::reduce(population.begin(), population.end());
      total > max_population) {
    refuse("The population adds up to {:g}, past the limit of {:g}. Check its unit.", total,
           max_population);
  }
  return roles;
}

}  // namespace cityties
