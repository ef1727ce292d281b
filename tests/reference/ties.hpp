#pragma once

// The tie model written the slow, obvious way, in long double, sharing no code with the engine.

#include <cstddef>
#include <vector>

namespace cityties::reference {

/// [origin][destination]; infinity where there is no way.
using Matrix = std::vector<std::vector<double>>;

struct Ties {
  double total = 0;
  std::vector<double> reachable;
  std::vector<double> outgoing;
  std::vector<double> incoming;
  /// NaN out of reach.
  Matrix ranks;
  Matrix probabilities;
};

/// (psi(closer + size + 2) - psi(closer + 2)) / size
double tie_probability(long double closer, long double size);

/// `seeks` says which zones' people seek ties; empty means all.
Ties count_ties(const Matrix& times, const std::vector<double>& population, double budget,
                const std::vector<bool>& seeks = {});

}  // namespace cityties::reference
