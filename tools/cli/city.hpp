#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cityties/files.hpp"
#include "cityties/travel.hpp"
#include "cli/arguments.hpp"

namespace cityties::cli {

/// What the zone and travel options stand for, once read.
struct City {
  Zones zones;
  TravelTimes times;
  std::vector<std::uint32_t> buffer_zones{};
};

/// `longest_budget` is what the times must cover, or 0.
City load_city(const Context& context, CityArguments arguments, Duration longest_budget);

}  // namespace cityties::cli
