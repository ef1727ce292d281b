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
  counting,  ///< Wherever the times lie on a small enough grid; other times are sorted.
  sorting,
};

struct TieOptions {
  /// Budgets at which every zone gets results.
  std::vector<Duration> budgets{};
  /// Budgets at which only totals are wanted, which costs next to nothing.
  std::vector<Duration> curve{};
  /// Zones of a surrounding buffer: their people can be reached, but seek no ties.
  std::vector<std::uint32_t> buffer_zones{};
  /// Each zone's city, numbered from 0. Ties stay within a city. Empty means one city.
  std::vector<std::uint32_t> cities{};
  /// Needed only if the last cities have no zones.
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
  /// People who seek ties, so those of buffer zones are left out.
  double population = 0;
  /// Total ties at each of TieOptions::budgets.
  std::vector<double> totals{};
  /// Total ties at each point of TieOptions::curve.
  std::vector<double> curve{};
};

struct Ties {
  /// What did the work; neither is `automatic`.
  Device device = Device::cpu;
  Ranking ranking = Ranking::counting;
  /// The sum over cities.
  double population = 0;
  std::vector<BudgetTies> budgets{};
  std::vector<CityTies> cities{};
  /// The checkpoint that the count used, if any. Remove it once the results are safe.
  std::filesystem::path checkpoint{};

  /// The sum of the cities' curves.
  [[nodiscard]] std::vector<double> curve() const;
};

/// Counts the expected ties of every resident, exactly, in one pass over the rows of `times`.
/// `population` has an entry per zone, and may hold fractions and zeros.
Ties count_ties(const Context& context, const TravelTimes& times,
                std::span<const double> population, const TieOptions& options);

}  // namespace cityties
