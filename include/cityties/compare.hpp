#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "cityties/context.hpp"
#include "cityties/places.hpp"
#include "cityties/ties.hpp"
#include "cityties/travel.hpp"

namespace cityties {

/// A city as it is, or as it might be. All the cases of a comparison have the same zones.
struct Case {
  TravelTimes times;
  std::vector<double> population;
};

/// A budget that is equally likely to be any whole minute from `first` to `last`.
struct BudgetPrior {
  Duration first{};
  Duration last{};
};

struct CompareOptions {
  TieOptions ties{};
  std::optional<BudgetPrior> prior{};
  /// The places of the zones. Without them, pairs are not counted by length.
  Places places{};
};

enum class PairChange : std::uint8_t { newly_in_reach, more_likely, less_likely, out_of_reach };
inline constexpr std::size_t pair_change_kinds = 4;
inline constexpr std::size_t length_bins = 64;

/// Counts ordered pairs of zones that are inhabited in the scenario, and the pairs of people in
/// them.
struct PairCount {
  std::uint64_t zone_pairs = 0;
  double person_pairs = 0;
  /// The pairs of people by straight-line distance, in bins of Comparison::length_step_km.
  std::array<double, length_bins> person_pairs_by_length{};
};

/// The change at one budget. A percentage is 100 (scenario / base - 1), and NaN where the base has
/// no ties.
struct BudgetChange {
  double percent = 0;
  /// The pairs that changed in each way, indexed by PairChange.
  std::array<PairCount, pair_change_kinds> pairs{};
};

struct ScenarioTies {
  Ties ties;
  std::vector<BudgetChange> budgets{};
  std::vector<double> curve_percent{};
  /// The index of the curve's point with the largest change, up or down. Among equals it is the
  /// first.
  std::optional<std::size_t> peak{};
  std::optional<double> prior_percent{};
  /// The number of ordered pairs of zones that take longer than in the base, whatever the budget.
  std::uint64_t slower_pairs = 0;
};

struct Comparison {
  Ties base;
  std::vector<ScenarioTies> scenarios{};
  /// The width of a bin of distance. It is 0 if no places were given.
  double length_step_km = 0;
  /// The checkpoint files that were used. Remove them once the results have been saved.
  std::vector<std::filesystem::path> checkpoints{};
};

/// Counts the ties of the base and of each scenario, and how they differ. Identical cases give
/// changes of exactly 0.
Comparison compare(const Context& context, const Case& base, std::span<const Case> scenarios,
                   const CompareOptions& options);

/// Returns 100 (after / before - 1), or NaN unless `before` is above 0.
double percent_change(double before, double after);

}  // namespace cityties
