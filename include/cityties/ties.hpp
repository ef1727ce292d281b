#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "cityties/context.hpp"
#include "cityties/duration.hpp"
#include "cityties/travel.hpp"

namespace cityties {

inline constexpr std::size_t max_budgets = 256;
inline constexpr double max_population = 1e12;

/// How a row of times is put in order. Both ways give the same bits.
enum class Ranking : std::uint8_t {
  automatic,
  counting,  ///< Counts if the times lie on a small enough grid, and otherwise sorts.
  sorting,
};

struct TieOptions {
  /// Budgets at which every zone gets results.
  std::vector<Duration> budgets{};
  /// Budgets at which only totals are wanted. Adding these costs next to nothing.
  std::vector<Duration> curve{};
  /// The zones of a buffer around the study area. Their people can be reached, but seek no ties.
  std::vector<std::uint32_t> buffer_zones{};
  /// Each zone's city, numbered from 0. Ties stay within a city. If this is empty, all zones form
  /// one city.
  std::vector<std::uint32_t> cities{};
  /// The number of cities. It is needed only if the last cities have no zones.
  std::size_t city_count = 0;
  Ranking ranking = Ranking::automatic;
};

/// Expected ties at one budget. The vectors have an entry per zone.
struct BudgetTies {
  Duration budget{};
  double total = 0;
  /// The other people whom one resident of the zone can reach.
  std::vector<double> reachable{};
  /// Ties made by all of the zone's residents.
  std::vector<double> outgoing{};
  /// Ties made to all of the zone's residents.
  std::vector<double> incoming{};

  [[nodiscard]] double local(std::size_t zone) const {
    return (outgoing[zone] + incoming[zone]) / 2;
  }
};

struct CityTies {
  /// The number of people who seek ties, which leaves out those of buffer zones.
  double population = 0;
  /// Total ties at each of TieOptions::budgets.
  std::vector<double> totals{};
  /// Total ties at each point of TieOptions::curve.
  std::vector<double> curve{};
};

struct Ties {
  /// The device and the method that did the work. Neither is ever `automatic`.
  Device device = Device::cpu;
  Ranking ranking = Ranking::counting;
  /// The population of all the cities together.
  double population = 0;
  std::vector<BudgetTies> budgets{};
  std::vector<CityTies> cities{};
  /// The checkpoint file that the count used, if any. Remove it once the results have been saved.
  std::filesystem::path checkpoint{};

  /// Returns the sum of the cities' curves.
  [[nodiscard]] std::vector<double> curve() const;
};

/// Counts the expected ties of every resident, exactly, in one pass over the rows of `times`.
/// `population` has an entry per zone, and may hold fractions and zeros.
Ties count_ties(const Context& context, const TravelTimes& times,
                std::span<const double> population, const TieOptions& options);

}  // namespace cityties
