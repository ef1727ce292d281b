#pragma once

// The bootstrap refits the regression on cities drawn at random with replacement. A resample is
// stored as the number of times each city was drawn. Its regression at every budget follows from
// those counts times a table of each city's x, x^2 and xy, so a batch of resamples is one matrix
// product.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "statistics/philox.hpp"

namespace cityties {

/// Two values of R^2 that are this close count as equal, and the shorter budget is then chosen.
inline constexpr double r2_tolerance = 1e-12;

/// The sums over cities that a regression needs, weighted by how often each city was drawn. Here y
/// is the indicator and x is the ties at one budget. Both are centred on the whole sample's means,
/// so that little precision is lost when a resample's own means are subtracted.
struct IndicatorSums {
  double count;
  double y;
  double yy;

  [[nodiscard]] CITYTIES_SHARED double spread() const { return yy - y * y / count; }
};

struct TieSums {
  double x;
  double xx;
  double xy;
};

struct Line {
  double slope;
  double r2;
};

/// A spread of x below this is only rounding error. Its unit is a logarithm squared.
inline constexpr double least_spread = 1e-11;

/// `inverse_count` and `inverse_spread` are those of the IndicatorSums.
template <bool UnitSlope>
CITYTIES_SHARED Line fit_line(TieSums ties, double y, double inverse_count, double inverse_spread) {
  const double mean = ties.x * inverse_count;
  const double xx = ties.xx - ties.x * mean;
  const double xy = ties.xy - y * mean;
  if constexpr (UnitSlope) {
    return {.slope = 1, .r2 = (2 * xy - xx) * inverse_spread};
  } else {
    const double slope = xy / (xx > least_spread ? xx : 1e300);
    return {.slope = slope, .r2 = slope * xy * inverse_spread};
  }
}

CITYTIES_SHARED Line fit_line(TieSums ties, IndicatorSums indicator, bool unit_slope) {
  return unit_slope
             ? fit_line<true>(ties, indicator.y, 1 / indicator.count, 1 / indicator.spread())
             : fit_line<false>(ties, indicator.y, 1 / indicator.count, 1 / indicator.spread());
}

/// Returns whether a resample cannot choose a budget. Two cities fit every budget exactly, and
/// equal indicators fit none.
CITYTIES_SHARED bool is_degenerate(std::uint32_t distinct_cities, IndicatorSums indicator) {
  return distinct_cities < 3 || !(indicator.spread() > least_spread);
}

/// Calls take(city) for draws 4 * quad to 4 * quad + 3 of a resample, stopping at its last draw.
/// One call of the random generator yields all four.
template <class Take>
CITYTIES_SHARED void draw_cities(std::uint64_t seed, std::uint32_t resample, std::uint32_t quad,
                                 std::uint32_t cities, const Take& take) {
  const RandomWords words = draw(seed, Purpose::resample, resample, quad);
  const auto take_word = [&](std::uint32_t offset, std::uint64_t word) {
    if (4 * quad + offset < cities) {
      take(static_cast<std::uint32_t>(word * cities >> 32));
    }
  };
  take_word(0, words.a);
  take_word(1, words.b);
  take_word(2, words.c);
  take_word(3, words.d);
}

inline constexpr std::uint32_t no_budget = 0xffff'ffff;

struct ResampleFit {
  std::uint32_t budget;
  float slope;
  double r2;
};

struct BootstrapJob {
  std::uint32_t cities = 0;
  std::uint32_t budgets = 0;
  /// `x` is indexed [city][budget] and `y` is indexed [city]. Each is centred on its mean over the
  /// cities.
  std::vector<double> x;
  std::vector<double> y;
  bool unit_slope = false;
  std::uint64_t seed = 0;
};

/// Fits the resamples of one BootstrapJob on one device. The job must outlive it.
class Bootstrapper {
 public:
  virtual ~Bootstrapper() = default;

  /// Fills `fits` with the fits of consecutive resamples, starting at number `first`.
  virtual void fit(std::uint32_t first, std::span<ResampleFit> fits) = 0;
};

}  // namespace cityties
