#pragma once

// Finding the travel-time budget that best explains an indicator across cities.

#include <vector>

#include "cityties/analysis/tables.hpp"
#include "cityties/fit_files.hpp"

namespace cityties::analysis {

struct FitRequest {
  /// Tables of total ties by city and budget, as `ties` gives them.
  std::vector<Input> curves{};
  Input cities{};
  FitFileOptions columns{};
  FitOptions options{};
};

struct FitStudy {
  FitFileOptions columns{};
  IdSource city_source{};
  /// One for each of the indicator columns.
  std::vector<BudgetFit> fits{};
};

FitStudy fit(const Context& context, const FitRequest& request);

/// profile, residuals and dropped; with FitOptions::keep_resamples, replicates too.
Tables tables(const FitStudy& study);

}  // namespace cityties::analysis
