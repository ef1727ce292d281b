#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "cityties/files.hpp"
#include "cityties/residents.hpp"
#include "cityties/travel.hpp"
#include "cli/arguments.hpp"

namespace cityties::cli {

/// What the zone and travel options stand for, once read.
struct City {
  Zones zones;
  /// With these, the times are between residents instead of zones.
  std::optional<Residents> residents;
  TravelTimes times;
  std::vector<std::uint32_t> buffer_zones{};

  /// Of whatever the times are between.
  [[nodiscard]] std::span<const double> population() const {
    return residents ? residents->population : zones.population;
  }

  /// The options, with this city's buffer and its cities.
  [[nodiscard]] TieOptions complete(TieOptions options) const;
};

/// `longest_budget` is what the times must cover, or 0.
City load_city(const Context& context, CityArguments arguments, Duration longest_budget);

}  // namespace cityties::cli
