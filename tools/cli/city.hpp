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
  [[nodiscard]] Case base() const;

  struct Scenario {
    Case changed;
    /// By zone.
    Zones zones;
    RailLines added_lines;
  };
  [[nodiscard]] Scenario scenario(const ScenarioArguments& arguments) const;

  /// The options, with this city's buffer and its cities.
  [[nodiscard]] TieOptions complete(TieOptions options) const;

 private:
  [[nodiscard]] TimesFile read_stored_times(const Input& file) const;
  void require_own_times_alike(const StoredTimes& base, const StoredTimes& changed,
                               const Input& file) const;
  [[nodiscard]] TravelTimes compute_times() const;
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
};

}  // namespace cityties::cli
