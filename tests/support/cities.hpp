#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "cityties/network.hpp"
#include "cityties/stored_times.hpp"
#include "reference/ties.hpp"

namespace cityties::test {

using namespace std::chrono_literals;

inline constexpr double never = std::numeric_limits<double>::infinity();

struct City {
  std::vector<double> population;
  reference::Matrix minutes;
};

/// Three zones that are small enough to work by hand.
City hand_worked_city();

enum class People : std::uint8_t { whole, fractional, billions, one_each };

struct CityRecipe {
  std::size_t zones = 0;
  /// Times are rounded to this grid; 0 leaves them as drawn.
  int steps_per_minute = 1;
  People people = People::whole;
  std::uint64_t seed = 0;
};

/// Asymmetric times of up to 2 hours, a tenth of them missing, with a diagonal that is not always
/// the shortest. Some zones are empty.
City random_city(const CityRecipe& recipe);

/// The city with no way between zones of different cities.
City cut_into_cities(City city, std::span<const std::uint32_t> cities);

/// A Gaussian cloud, with `spread` in the coordinates' own unit.
Places random_places(std::size_t count, Coordinates coordinates, double spread, std::uint64_t seed);

/// A square grid with missing, one-way, parallel and instant links, in tenths of a second.
Network random_streets(std::uint32_t side, std::uint64_t seed);

/// A view that owns its values.
template <class T>
MatrixView view_of(std::vector<T> values, std::size_t zones, Duration unit = 1min) {
  const auto owner = std::make_shared<const std::vector<T>>(std::move(values));
  return {.values = std::span<const T>(*owner), .zones = zones, .unit = unit, .owner = owner};
}

std::vector<double> flatten(const reference::Matrix& matrix);

TravelTimes times_of(const Context& context, const City& city);

/// All of a source's times, in minutes.
reference::Matrix minutes_of(const Context& context, const TravelTimes& times);

}  // namespace cityties::test
