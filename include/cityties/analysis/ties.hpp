#pragma once

// Counting a city's ties, and appraising changes to it. Each function takes either a city that is
// open, or the request for one, which it opens for this question alone.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cityties/analysis/city.hpp"
#include "cityties/analysis/study.hpp"
#include "cityties/samples.hpp"

namespace cityties::analysis {

/// How results are broken down and shown.
struct StudyOptions {
  /// A column of the zones, such as borough, by which results are also given.
  std::string by{};
  /// A column of the zones, such as jobs, which are also counted within reach.
  std::string opportunities{};
  bool blank_opportunities_are_zero = false;
  /// The ids of zones whose reach the report maps. Without any, one is chosen.
  std::vector<std::string> reach_from{};
  /// Whether to work out what only the report's figures need.
  bool illustrated = true;
  Ranking ranking = Ranking::automatic;
};

struct TiesRequest {
  /// Every zone gets results at each of these.
  std::vector<Duration> budgets{};
  /// Only totals are found at these.
  std::vector<Duration> curve{};
  StudyOptions options{};
  /// Says that the zones are a random sample of this many people.
  std::optional<double> sample_of{};
  Estimator estimator = Estimator::unbiased;
};

Study ties(const Context& context, const City& city, const TiesRequest& request);
Study ties(const Context& context, CityRequest city, const TiesRequest& request);

struct CompareRequest {
  /// Without any, the middle of the prior or of the curve is taken.
  std::vector<Duration> budgets{};
  std::vector<Duration> curve{};
  std::vector<ScenarioRequest> scenarios{};
  std::optional<BudgetPrior> prior{};
  StudyOptions options{};
};

Study compare(const Context& context, const City& city, CompareRequest request);
Study compare(const Context& context, CityRequest city, CompareRequest request);

/// A made-up city and a new rail line to appraise in it.
struct Demo {
  CityRequest city;
  CompareRequest comparison;
  /// Those that the two requests name.
  std::vector<std::filesystem::path> files{};
};

/// Writes the demo's city into a folder, as the files that a user would bring.
Demo write_demo(const Context& context, const std::filesystem::path& folder);

}  // namespace cityties::analysis
