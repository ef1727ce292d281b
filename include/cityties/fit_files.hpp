#pragma once

// Reading the input of a fit. Link cityties::io.

#include <span>
#include <string>
#include <vector>

#include "cityties/files.hpp"
#include "cityties/fit.hpp"

namespace cityties {

struct FitFileOptions {
  /// Matches the curves' `city`.
  std::string id_column{};
  std::vector<std::string> indicator_columns{};
  std::string per_column{};
  std::string prevalence_column{};
  DecimalMark decimal_mark = DecimalMark::detect;
};

struct FitInput {
  std::vector<Duration> budgets;
  /// [indicator]: the cities that have both a curve and a row.
  std::vector<std::vector<FitCity>> cities;
  /// Those that have only one of the two.
  std::vector<DroppedCity> unmatched;
  IdSource city_source{};
};

/// `curve_files` are curve.csv files, as `ties` writes them.
FitInput read_fit_input(const Context& context, std::span<const Input> curve_files,
                        const Input& cities, const FitFileOptions& options);

}  // namespace cityties
