#pragma once

// What `ties` and `compare` found, in the form that tables and reports are made from.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cityties/compare.hpp"
#include "cityties/files.hpp"
#include "cityties/lines.hpp"
#include "cityties/ties.hpp"

namespace cityties::report {

/// How a result came about, for the end of its report.
struct Provenance {
  std::string command_line;
  std::vector<std::string> notes{};
  std::vector<std::string> warnings{};
};

/// The base, or one scenario. Vectors have an entry per zone.
struct Outcome {
  std::string name{};
  std::vector<double> population{};
  Ties ties{};
  /// [budget], if opportunities were given.
  std::vector<std::vector<double>> accessible{};
  /// [Study::chosen_zones]
  std::vector<std::vector<double>> minutes_from{};
  /// The base's lines, or those that a scenario adds.
  RailLines lines{};
  /// To all the stations of this outcome.
  std::vector<StationWalk> station_walks{};
  /// For a scenario; its ties have moved to this outcome.
  ScenarioTies change{};
};

struct Study {
  Zones zones;
  TieOptions options{};
  /// Whether the curve was asked for, or only made for the report.
  bool curve_was_asked = false;
  std::optional<BudgetPrior> prior{};
  double length_step_km = 0;
  /// Whose reach is mapped.
  std::vector<std::uint32_t> chosen_zones{};
  Outcome base{};
  std::vector<Outcome> scenarios{};

  [[nodiscard]] bool has_lines() const {
    const auto adds_lines = [](const Outcome& outcome) { return !outcome.lines.links.empty(); };
    return adds_lines(base) || std::ranges::any_of(scenarios, adds_lines);
  }

  /// Those outside the buffer.
  [[nodiscard]] std::vector<std::uint32_t> zones_with_results() const;
};

}  // namespace cityties::report
