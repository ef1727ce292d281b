#pragma once

// What `ties` and `compare` find. docs/outputs.md describes the columns of the tables.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cityties/analysis/tables.hpp"
#include "cityties/compare.hpp"
#include "cityties/files.hpp"
#include "cityties/lines.hpp"
#include "cityties/ties.hpp"

namespace cityties::analysis {

/// The base, or one scenario. Its results are by zone, even if residents were counted.
struct Outcome {
  std::string name{};
  std::vector<double> population{};
  Ties ties{};
  /// [budget][zone], if opportunities were given.
  std::vector<std::vector<double>> accessible{};
  /// [Study::chosen_zones][zone], if the study is illustrated.
  std::vector<std::vector<double>> minutes_from{};
  /// As in CityState.
  RailLines lines{};
  std::vector<StationWalk> station_walks{};
  /// How a scenario differs from the base. Its `ties` are empty, as they are held above.
  ScenarioTies change{};
};

struct Study {
  Zones zones;
  TieOptions options{};
  /// Whether the curve was asked for, or only made for the report.
  bool curve_was_asked = false;
  std::optional<BudgetPrior> prior{};
  double length_step_km = 0;
  /// The zones whose reach the report maps.
  std::vector<std::uint32_t> chosen_zones{};
  Outcome base{};
  std::vector<Outcome> scenarios{};
  /// Files that a long count saved its progress in. Remove them once the results are safe.
  std::vector<std::filesystem::path> checkpoints{};

  /// The base's expected ties within one of the budgets.
  [[nodiscard]] double total(std::size_t budget = 0) const {
    return base.ties.budgets.at(budget).total;
  }

  /// Those outside the buffer.
  [[nodiscard]] std::vector<std::uint32_t> zones_with_results() const;
};

/// A number of zones, and the people who live in them in the scenario.
struct Headcount {
  std::size_t zones = 0;
  double people = 0;
};

/// Where ties per person rise, and where they fall.
struct WinnersAndLosers {
  Headcount gaining{};
  Headcount losing{};
};

/// What the average resident has in reach, before and after.
struct ReachChange {
  double base = 0;
  double scenario = 0;

  [[nodiscard]] double percent() const { return percent_change(base, scenario); }
};

/// What a scenario does to one zone, one group or the whole study at one budget.
struct Impact {
  /// In the scenario.
  double population = 0;
  ReachChange reachable{};
  /// Set if opportunities were given.
  std::optional<ReachChange> accessible{};
  WinnersAndLosers outgoing{};
  WinnersAndLosers incoming{};
  WinnersAndLosers local{};
};

/// The three measures of ties, as tables name them, and where an Impact holds each.
struct ImpactMeasure {
  const char* name;
  WinnersAndLosers Impact::* winners;
};
inline constexpr std::array<ImpactMeasure, 3> impact_measures{
    {{"outgoing", &Impact::outgoing}, {"incoming", &Impact::incoming}, {"local", &Impact::local}}};

/// What a row of results is about. Groups are those of Zones::groups.
enum class Per : std::uint8_t { zone, group, whole_study };

std::vector<Impact> impacts(const Study& study, Per per, std::size_t budget,
                            const Outcome& scenario);

inline Impact whole_impact(const Study& study, std::size_t budget, const Outcome& scenario) {
  return impacts(study, Per::whole_study, budget, scenario).front();
}

/// Results at one budget: the base's own, or with a `scenario`, what changes.
DataTable tie_table(const Study& study, Per per, std::size_t budget,
                    const Outcome* scenario = nullptr);

/// The same for every budget, of the base or else of every scenario.
DataTable all_tie_tables(const Study& study, Per per);

/// One row per zone, with a column for each budget and scenario.
DataTable map_table(const Study& study);

/// curve; with budgets, zones and groups; with scenarios, pairs; with lines, stations.
Tables tables(const Study& study);

/// [PairChange]
inline constexpr std::array pair_change_names{"newly_in_reach", "more_likely", "less_likely",
                                              "out_of_reach"};

}  // namespace cityties::analysis
