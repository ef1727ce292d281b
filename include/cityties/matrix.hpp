#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "cityties/context.hpp"
#include "cityties/duration.hpp"
#include "cityties/ties.hpp"
#include "cityties/travel.hpp"

namespace cityties {

enum class MatrixKind : std::uint8_t {
  times,          ///< Minutes; infinity out of reach.
  ranks,          ///< People strictly closer to the origin; NaN out of reach.
  probabilities,  ///< The chance of a tie between two residents; 0 out of reach.
};

struct MatrixOptions {
  MatrixKind kind = MatrixKind::probabilities;
  /// Pairs that take longer are out of reach.
  Duration budget = max_duration;
  Ranking ranking = Ranking::automatic;
};

/// Receives whole rows, in order. `values` lasts until the call returns.
using MatrixSink = std::function<void(std::size_t first_row, std::span<const double> values)>;

/// Produces an all-pairs matrix a block of rows at a time, and returns the device that did.
/// MatrixKind::times does not read `population`.
Device compute_matrix(const Context& context, const TravelTimes& times,
                      std::span<const double> population, const MatrixOptions& options,
                      const MatrixSink& sink);

}  // namespace cityties
