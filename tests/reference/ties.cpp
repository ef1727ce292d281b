#include "reference/ties.hpp"

#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/trigamma.hpp>

#include <algorithm>
#include <limits>
#include <map>

namespace cityties::reference {

double tie_probability(long double closer, long double size) {
  using boost::math::digamma;
  if (size < 1e-6L * (closer + 2)) {  // the difference would cancel, and the midpoint rule is exact
    return static_cast<double>(boost::math::trigamma(closer + 2 + size / 2));
  }
  return static_cast<double>((digamma(closer + size + 2) - digamma(closer + 2)) / size);
}

Ties count_ties(const Matrix& times, const std::vector<double>& population, double budget,
                const std::vector<bool>& seeks) {
  const std::size_t zones = population.size();
  const std::vector<double> zeros(zones);
  const std::vector<double> blanks(zones, std::numeric_limits<double>::quiet_NaN());
  Ties ties{.reachable = zeros,
            .outgoing = zeros,
            .incoming = zeros,
            .ranks = Matrix(zones, blanks),
            .probabilities = Matrix(zones, zeros)};
  for (std::size_t a = 0; a < zones; ++a) {
    std::vector<double> others = population;
    others[a] = std::max(population[a] - 1, 0.0);
    std::map<double, std::vector<std::size_t>> groups;
    for (std::size_t b = 0; b < zones; ++b) {
      if (times[a][b] <= budget) {
        groups[times[a][b]].push_back(b);
      }
    }
    const double seekers = seeks.empty() || seeks[a] ? population[a] : 0;
    long double closer = 0;
    for (const auto& [time, members] : groups) {
      long double size = 0;
      for (const std::size_t b : members) {
        size += others[b];
      }
      const double probability = size > 0 ? tie_probability(closer, size) : 0;
      for (const std::size_t b : members) {
        ties.ranks[a][b] = static_cast<double>(closer);
        ties.probabilities[a][b] = probability;
        ties.outgoing[a] += seekers * others[b] * probability;
        ties.incoming[b] += seekers * others[b] * probability;
      }
      closer += size;
    }
    ties.reachable[a] = static_cast<double>(closer);
    ties.total += ties.outgoing[a];
  }
  return ties;
}

}  // namespace cityties::reference
