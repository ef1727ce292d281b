#pragma once

#include <cstdint>

#include "cityties/context.hpp"
#include "cityties/ties.hpp"
#include "cityties/travel.hpp"

namespace cityties {

enum class Estimator : std::uint8_t {
  /// Counts exactly, with each other sample point standing for (N - 1) / (N_s - 1) people.
  unbiased,
  /// Uses equations 10 and 11 of "Great cities look small". Totals come from the first and zones
  /// from the second, so the zones need not add up to the total.
  paper,
};

/// Estimates the ties of `population` people, of whom the zones of `times` are a random sample.
/// A zone's results are those of the N / N_s people it stands for.
Ties estimate_ties(const Context& context, const TravelTimes& times, double population,
                   Estimator estimator, const TieOptions& options);

}  // namespace cityties
