#include <algorithm>
#include <cmath>
#include <tuple>

#include "cityties/locate.hpp"
#include "common/homes.hpp"
#include "core/parallel.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "geometry/polygons.hpp"
#include "geometry/voronoi.hpp"
#include "locate/cartogram.hpp"
#include "locate/tsne.hpp"
#include "statistics/shuffle.hpp"

namespace cityties {
namespace {

/// The paper puts places that share no users this far apart.
constexpr double least_disjoint_distance = 10;

/// Returns the places that share users with this one, nearest first. If they are too few, places
/// that share nobody follow, at a greater distance than all of them. The paper's fixed distance
/// would not do, since busy places that share a few users are well over 10 apart, and would have
/// only unrelated neighbours.
///
/// Many places are equally near. They are taken in a shuffled order that starts differently for
/// each place, or else the same few would be everybody's neighbours. `shared` is scratch space that
/// is all 0 before and after.
std::vector<NearNode> nearest_by_overlap(const Visitors& visitors, std::uint32_t place,
                                         std::span<const std::uint32_t> shuffled,
                                         std::vector<std::uint32_t>& shared) {
  const std::size_t wanted = std::min(tsne_neighbours, shuffled.size() - 1);
  std::vector<std::uint32_t> met;
  for (const std::uint32_t user : visitors.of_place[place]) {
    for (const std::uint32_t other : visitors.places_of_user[user]) {
      if (shared[other]++ == 0 && other != place) {
        met.push_back(other);
      }
    }
  }
  std::vector<NearNode> nearest = collect<NearNode>(met, [&](std::uint32_t other) {
    const std::size_t fewer =
        std::min(visitors.of_place[place].size(), visitors.of_place[other].size());
    return NearNode{other, 1.0 * fewer / shared[other]};
  });
  double disjoint_distance = least_disjoint_distance;
  for (const NearNode other : nearest) {
    // Unrelated places go twice as far as the farthest related one, as if they shared half as many
    // users.
    disjoint_distance = std::max(disjoint_distance, 2 * other.distance);
  }
  for (std::size_t i = 0; i < shuffled.size() && nearest.size() < wanted; ++i) {
    if (const std::uint32_t other = shuffled[(place + i) % shuffled.size()]; shared[other] == 0) {
      nearest.push_back({other, disjoint_distance});
    }
  }
  std::ranges::partial_sort(nearest, nearest.begin() + wanted, {}, [&](NearNode other) {
    return std::tuple(other.distance, shuffled[other.node] ^ shuffled[place]);
  });
  shared[place] = 0;
  for (const std::uint32_t other : met) {
    shared[other] = 0;
  }
  return {nearest.begin(), nearest.begin() + wanted};
}

/// t-SNE may put places with the same users on one point, yet each needs a cell of its own. So all
/// are moved at random, by far less than a cell's usual width in the unit square.
std::vector<PlanePoint> nudged_apart(std::vector<PlanePoint> points, std::uint64_t seed) {
  const double nudge = 0.01 / std::sqrt(points.size());
  for (std::uint32_t place = 0; place < points.size(); ++place) {
    const Offset drawn = draw_normal(seed, Purpose::layout, place, 1);
    points[place].x += nudge * drawn.east;
    points[place].y += nudge * drawn.north;
  }
  return points;
}

}  // namespace

PlaceLayout lay_out_places(const Context& context, const Visitors& visitors, std::uint64_t seed) {
  const std::size_t places = visitors.of_place.size();
  const std::vector<double> users = collect(visitors.of_place, &std::vector<std::uint32_t>::size);
  if (places < min_laid_out_places || places > max_laid_out_places ||
      std::ranges::count(users, 0) > 0) {
    refuse("A layout takes {} to {} places, all visited, and there are {}. Add `sites_only`.",
           min_laid_out_places, max_laid_out_places, places);
  }
  require_memory(context, 1e4 * places, "Laying out the places");
  const std::vector<std::uint32_t> shuffled =
      draw_distinct(seed, Purpose::shuffle, 0, places, places);
  std::vector shared(thread_count(context), std::vector<std::uint32_t>(places));
  Neighbours nearest(places);
  parallel_for(thread_count(context), places, [&](std::size_t place, std::size_t thread) {
    nearest[place] = nearest_by_overlap(visitors, place, shuffled, shared[thread]);
  });

  PlaceLayout layout{.embedded = tsne(context, nearest, seed)};
  layout.cells = voronoi_cells(nudged_apart(into_unit_square(layout.embedded), seed));
  layout.misplaced_area = equalise_density(context, layout.cells, users);
  layout.centroids = collect<PlanePoint>(layout.cells, [](const Cell& cell) {
    // The centroid of a cell that has collapsed would be mostly rounding error.
    return signed_area(cell) > 1e-12 ? centroid_of(cell) : cell.front();
  });
  return layout;
}

}  // namespace cityties
