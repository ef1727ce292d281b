#pragma once

// Chooses the sites that the most people visit, and tests whether they lie evenly on the manifold
// of shared visitors.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "cityties/context.hpp"
#include "cityties/duration.hpp"
#include "cityties/places.hpp"
#include "cityties/statistics.hpp"

namespace cityties {

inline constexpr std::size_t min_laid_out_places = 10;
inline constexpr std::size_t max_laid_out_places = 200'000;

struct Visit {
  std::uint32_t user = 0;
  std::uint32_t place = 0;
};

/// Records which users visit which places. Repeated visits count once.
class Visitors {
 public:
  Visitors(std::size_t users, std::size_t places, std::span<const Visit> visits);

  /// The users of each place, and the places of each user, both in rising order.
  std::vector<std::vector<std::uint32_t>> of_place;
  std::vector<std::vector<std::uint32_t>> places_of_user;
};

struct CoverOptions {
  std::size_t sites = 0;
  /// If this is set, integer programming tries to improve on the greedy choice for up to this long.
  /// The search runs in a child process.
  std::optional<Duration> exact_time_limit{};
};

struct Cover {
  /// The chosen places. Each adds the most new users to those before it. There are fewer than were
  /// asked for if they already cover everybody.
  std::vector<std::uint32_t> sites{};
  std::vector<std::size_t> gains{};
  std::size_t covered = 0;
  std::size_t greedy_covered = 0;
  /// An upper bound: no choice of as many sites covers more users than this.
  std::size_t bound = 0;

  [[nodiscard]] double gap() const { return 1 - 1.0 * covered / bound; }
};

Cover choose_sites(const Context& context, const Visitors& visitors, const CoverOptions& options);

struct PlaceLayout {
  /// Each place's position from t-SNE. The distance between two places is the smaller of their
  /// numbers of users, divided by the number of users they share.
  std::vector<PlanePoint> embedded{};
  /// The places' Voronoi cells in a unit square, stretched to areas in proportion to their users.
  std::vector<std::vector<PlanePoint>> cells{};
  std::vector<PlanePoint> centroids{};
  /// The share of the area that would have to move for the proportions to be exact.
  double misplaced_area = 0;
};

/// Lays the places out on a plane, so that those with shared visitors lie together. Every place
/// must have a visitor.
PlaceLayout lay_out_places(const Context& context, const Visitors& visitors,
                           std::uint64_t seed = 1);

/// Measures how evenly sites are spread, by the index R = 2 d sqrt(sites / area). Here d is the
/// mean distance from a site to its nearest, and the area is that of the raster cells of side d
/// that hold a place. R is NaN for fewer than two sites.
struct Uniformity {
  double index = 0;
  /// The index's mean and interval for equally many sites drawn at random among the places.
  double random_mean = 0;
  Interval random_interval{};
};

Uniformity test_uniformity(const Context& context, std::span<const PlanePoint> places,
                           std::span<const std::uint32_t> sites, std::uint64_t seed = 1);

}  // namespace cityties
