#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "cityties/compare.hpp"
#include "cityties/files.hpp"
#include "cityties/residents.hpp"
#include "cityties/travel.hpp"
#include "cli/arguments.hpp"

namespace cityties::cli {

/// What the zone and travel options stand for, once read.
class City {
 public:
  /// `longest_budget` is what stored times must cover, or 0.
  City(const Context& context, CityArguments arguments, Duration longest_budget);

  [[nodiscard]] const Zones& zones() const { return zones_; }

  /// If there are any, times and populations are of residents instead of zones.
  [[nodiscard]] const std::optional<Residents>& residents() const { return residents_; }
  [[nodiscard]] const Places& places() const {
    return residents_ ? residents_->places : zones_.places;
  }

  [[nodiscard]] const RailLines& lines() const { return lines_; }
  [[nodiscard]] std::vector<StationWalk> station_walks() const { return by_zone(joined_.walks); }
  [[nodiscard]] Case base() const;

  struct Scenario {
    Case changed;
    /// By zone.
    Zones zones;
    RailLines added_lines;
    /// To the base's stations and the added ones.
    std::vector<StationWalk> station_walks;
  };
  [[nodiscard]] Scenario scenario(const ScenarioArguments& arguments);

  /// Once all scenarios are read: refuses an option that has had no effect on any file.
  void require_options_used() const;

  /// The options, with this city's buffer and its cities.
  [[nodiscard]] TieOptions complete(TieOptions options) const;

 private:
  [[nodiscard]] TimesFile read_scenario_times(const ScenarioArguments& scenario);
  void require_own_times_alike(const StoredTimes& base, const StoredTimes& changed,
                               const Input& file) const;
  [[nodiscard]] TravelTimes compute_times();
  /// A walk that starts from a resident is listed under their zone.
  [[nodiscard]] std::vector<StationWalk> by_zone(std::vector<StationWalk> walks) const;
  [[nodiscard]] RailLines read_rail(std::span<const Input> files) const;

  const Context& context_;
  CityArguments arguments_;
  Zones zones_;
  std::optional<Residents> residents_;
  std::vector<std::uint32_t> never_origins_;
  /// Of the base's --times.
  std::optional<StoredTimes> stored_;
  RailLines lines_;
  TravelTimes without_lines_{nullptr};
  JoinedLines joined_{TravelTimes(nullptr)};
  /// Those that were given, and that no file has needed so far.
  std::vector<std::string> unused_options_;
};

}  // namespace cityties::cli
