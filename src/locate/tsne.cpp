// t-SNE lays out points so that neighbours attract and all points repel. As in "Accelerating t-SNE
// using tree-based algorithms", it takes 1000 steps, the first 250 with the attraction exaggerated
// 12 times.

#include "locate/tsne.hpp"

#include <algorithm>
#include <cmath>

#include "common/homes.hpp"
#include "core/parallel.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "cpu/repulsion.hpp"
#include "geometry/points.hpp"
#include "statistics/averages.hpp"

namespace cityties {
namespace {

using cpu::Vector2;

/// The standard deviation of each coordinate at the start.
constexpr double start_spread = 1e-4;

/// Returns the chance of picking each neighbour, in proportion to exp(-sharpness distance^2). The
/// sharpness is found by bisection, so that the chances have the wanted entropy.
std::vector<double> neighbour_chances(std::span<const NearNode> nearest) {
  const double wanted = std::log(nearest.size() / 3.0);
  std::vector<double> chances(nearest.size());
  double low = -30;
  double high = 30;
  for (int halving = 0; halving < 24; ++halving) {
    const double log_sharpness = (low + high) / 2;
    const double sharpness = std::exp(log_sharpness);
    double total = 0;
    double energy = 0;
    for (std::size_t i = 0; i < nearest.size(); ++i) {
      const double excess =
          sharpness * (std::pow(nearest[i].distance, 2) - std::pow(nearest[0].distance, 2));
      chances[i] = std::exp(-excess);
      total += chances[i];
      energy += chances[i] * excess;
    }
    std::ranges::transform(chances, chances.begin(), [&](double chance) { return chance / total; });
    (std::log(total) + energy / total > wanted ? low : high) = log_sharpness;
  }
  return chances;
}

struct Bond {
  std::uint32_t other;
  float strength;
};

/// Returns the strength of the attraction between neighbours i and j, which is (p(j given i) + p(i
/// given j)) / 2N.
std::vector<std::vector<Bond>> bonds_of(const Context& context, const Neighbours& nearest) {
  std::vector<std::vector<double>> chances(nearest.size());
  parallel_for(thread_count(context), nearest.size(), [&](std::size_t point, std::size_t) {
    chances[point] = neighbour_chances(nearest[point]);
  });
  std::vector<std::vector<Bond>> halves(nearest.size());
  for (std::uint32_t point = 0; point < nearest.size(); ++point) {
    for (std::size_t i = 0; const NearNode neighbour : nearest[point]) {
      // Negligible chances are dropped, because they would slow every step as subnormal numbers.
      if (const double chance = chances[point][i++]; chance > 1e-9) {
        const auto strength = static_cast<float>(chance / (2.0 * nearest.size()));
        halves[point].push_back({neighbour.node, strength});
        halves[neighbour.node].push_back({point, strength});
      }
    }
  }
  return collect<std::vector<Bond>>(halves, [](std::vector<Bond> some) {
    std::ranges::sort(some, {}, &Bond::other);
    std::vector<Bond> whole;
    for (const Bond bond : some) {
      if (whole.empty() || whole.back().other != bond.other) {
        whole.push_back({bond.other, 0});
      }
      whole.back().strength += bond.strength;
    }
    return whole;
  });
}

std::vector<std::uint32_t> compact_order(std::span<const Vector2> points) {
  const auto reach = [](Vector2 point) { return std::max(std::abs(point.x), std::abs(point.y)); };
  const double scale = 1e8 / reach(std::ranges::max(points, {}, reach));
  std::vector<std::uint32_t> order = indices_below(points.size());
  order_by_place(order, collect<std::int32_t>(points, [&](Vector2 at) { return at.x * scale; }),
                 collect<std::int32_t>(points, [&](Vector2 at) { return at.y * scale; }),
                 std::vector<std::int32_t>(points.size()));
  return order;
}

Vector2 attraction(Vector2 own, std::span<const Bond> bonds, std::span<const Vector2> points) {
  Vector2 force;
  for (const Bond bond : bonds) {
    const Vector2 apart{own.x - points[bond.other].x, own.y - points[bond.other].y};
    const float weight = bond.strength / (1 + apart.x * apart.x + apart.y * apart.y);
    force = {force.x + weight * apart.x, force.y + weight * apart.y};
  }
  return force;
}

/// The state of gradient descent with momentum along one coordinate. It speeds up while the slope
/// keeps its sign.
struct Momentum {
  float velocity = 0;
  float gain = 1;

  float advance(float slope, float momentum, float rate) {
    gain = velocity * slope < 0 ? gain + 0.2F : std::max(0.8F * gain, 0.01F);
    velocity = momentum * velocity - rate * gain * slope;
    return velocity;
  }
};

/// Centres one coordinate of the points, and stretches it if its spread is below that at the start.
///
/// Where the neighbours form no clear groups, the exaggerated attraction beats the repulsion at
/// every scale, and the layout shrinks by a factor each step until all points round to one. Forces
/// are linear in so small a layout, so stretching it, with its speeds, keeps the shape it takes.
void keep_spread(std::span<Vector2> points, float Vector2::* axis, std::span<Momentum> momenta) {
  std::vector<double> values = collect(points, axis);
  centre(values);
  const double spread = std::sqrt(dot(values, values) / values.size());
  if (spread > 0 && spread < start_spread) {
    const double stretch = start_spread / spread;
    for (std::size_t i = 0; i < points.size(); ++i) {
      points[i].*axis = static_cast<float>(stretch * values[i]);
      momenta[i].velocity *= static_cast<float>(stretch);
    }
  }
}

}  // namespace

std::vector<PlanePoint> tsne(const Context& context, const Neighbours& nearest,
                             std::uint64_t seed) {
  constexpr int steps = 1000;
  constexpr int early_steps = 250;
  constexpr float early_exaggeration = 12;
  const std::size_t count = nearest.size();
  const int threads = thread_count(context);
  const float rate = 4 * std::max(count / early_exaggeration / 4, 50.0F);
  const std::vector<std::vector<Bond>> bonds = bonds_of(context, nearest);
  std::vector<Vector2> points = collect<Vector2>(indices_below(count), [&](std::uint32_t point) {
    const Offset drawn = draw_normal(seed, Purpose::layout, point, 0);
    return Vector2{static_cast<float>(start_spread * drawn.east),
                   static_cast<float>(start_spread * drawn.north)};
  });

  std::vector<std::uint32_t> order;
  std::vector<Vector2> repulsions(count);
  std::vector<Vector2> moved(count);
  std::vector<Momentum> east_momenta(count);
  std::vector<Momentum> north_momenta(count);
  for (int step = 0; step < steps; ++step) {
    report_progress(context, "Laying out places", 1.0 * step / steps);
    if (step % 5 == 0) {
      order = compact_order(points);
    }
    const auto repulsion_scale =
        static_cast<float>(1 / cpu::repel(pick(points, order), repulsions, threads));
    const float exaggeration = step < early_steps ? early_exaggeration : 1;
    const float momentum = step < early_steps ? 0.5F : 0.8F;
    parallel_chunks(threads, count, 128, [&](std::size_t begin, std::size_t end, std::size_t) {
      for (std::size_t i = begin; i < end; ++i) {
        const Vector2 own = points[order[i]];
        const Vector2 attractive = attraction(own, bonds[order[i]], points);
        Momentum& east = east_momenta[order[i]];
        Momentum& north = north_momenta[order[i]];
        moved[order[i]] = {
            own.x + east.advance(exaggeration * attractive.x - repulsion_scale * repulsions[i].x,
                                 momentum, rate),
            own.y + north.advance(exaggeration * attractive.y - repulsion_scale * repulsions[i].y,
                                  momentum, rate)};
      }
    });
    points.swap(moved);
    if (step < early_steps) {
      keep_spread(points, &Vector2::x, east_momenta);
      keep_spread(points, &Vector2::y, north_momenta);
    }
  }
  return collect<PlanePoint>(points, [](Vector2 point) { return PlanePoint{point.x, point.y}; });
}

}  // namespace cityties
