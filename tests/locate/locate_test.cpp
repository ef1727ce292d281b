#include "cityties/locate.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>
#include <thread>

#include "core/vectors.hpp"
#include "cpu/repulsion.hpp"
#include "geometry/polygons.hpp"
#include "geometry/voronoi.hpp"
#include "locate/cartogram.hpp"
#include "locate/timed_search.hpp"
#include "support/expect.hpp"

namespace cityties::test {
namespace {

std::vector<PlanePoint> square_grid(std::size_t side) {
  return collect<PlanePoint>(indices_below(side * side), [&](std::size_t i) {
    return PlanePoint{static_cast<double>(i % side), std::floor(1.0 * i / side)};
  });
}

TEST(Cover, FindsWhatGreedMisses) {
  // The middle place has the most users, but the two outer ones have them all.
  const std::vector<Visit> visits{{0, 0}, {1, 0}, {2, 0}, {1, 1}, {2, 1}, {3, 1},
                                  {4, 1}, {4, 1}, {3, 2}, {4, 2}, {5, 2}};
  const Visitors visitors(6, 3, visits);
  const Cover greedy = choose_sites({}, visitors, {.sites = 2});
  EXPECT_EQ(greedy.sites, (std::vector<std::uint32_t>{1, 0}));
  EXPECT_EQ(std::pair(greedy.covered, greedy.bound), (std::pair<std::size_t, std::size_t>(5, 6)));
  const Cover exact = choose_sites({}, visitors, {.sites = 2, .exact_time_limit = 1min});
  EXPECT_EQ(exact.sites, (std::vector<std::uint32_t>{0, 2}));
  EXPECT_EQ(exact.gap(), 0);
  EXPECT_TRUE(is_refused([&] { return choose_sites({}, visitors, {.sites = 4}); }, "Give 1 to 3"));
}

TEST(Cover, BoundsAndReachesTheBestOfAllChoices) {
  std::mt19937_64 random(5);
  for (int trial = 0; trial < 12; ++trial) {
    std::vector<Visit> visits;
    std::vector<unsigned> places_of(40);
    for (int i = 0; i < 90; ++i) {
      const Visit visit = visits.emplace_back(random() % 40, random() % 12);
      places_of[visit.user] |= 1U << visit.place;
    }
    std::size_t best = 0;
    for (unsigned chosen = 0; chosen < 1U << 12; ++chosen) {
      if (std::popcount(chosen) == 4) {
        best = std::max<std::size_t>(best, std::ranges::count_if(places_of, [&](unsigned some) {
                                       return (some & chosen) != 0;
                                     }));
      }
    }
    const Visitors visitors(40, 12, visits);
    const Cover greedy = choose_sites({}, visitors, {.sites = 4});
    EXPECT_LE(greedy.covered, best);
    EXPECT_GE(greedy.bound, best);
    const Cover exact = choose_sites({}, visitors, {.sites = 4, .exact_time_limit = 1min});
    EXPECT_EQ(std::pair(exact.covered, exact.bound), std::pair(best, best));
  }
}

/// Reports twice, and then fails or never returns.
class StuckSolver final : public CoverSolver {
 public:
  explicit StuckSolver(bool fails) : fails_(fails) {}

  void solve(const Visitors& /*visitors*/, std::span<const std::uint32_t> /*start*/,
             const std::function<void(const ExactCover&)>& report) const override {
    report({{1}, 9});
    report({{0, 2}, 7});
    while (!fails_) {
      std::this_thread::sleep_for(1h);
    }
    throw std::bad_alloc();
  }

 private:
  bool fails_;
};

ExactCover search_stuck(const Context& context, Duration limit, bool fails) {
  return search_within(context, limit, StuckSolver(fails), Visitors(0, 3, {}), indices_below(2));
}

bool has_child_process() {
  return waitpid(-1, nullptr, WNOHANG) >= 0;
}

TEST(TimedSearch, EndsASolverThatNeverReturnsAndKeepsItsBest) {
  const ExactCover best = search_stuck({}, 1s, /*fails=*/false);
  EXPECT_EQ(best.sites, (std::vector<std::uint32_t>{0, 2}));
  EXPECT_EQ(best.bound, 7);
  EXPECT_FALSE(has_child_process());
}

TEST(TimedSearch, EndsWhenInterruptedOrWhenTheSolverFails) {
  Context interrupted;
  interrupted.progress = [](std::string_view, double) { throw std::logic_error("Ctrl-C"); };
  EXPECT_THROW(search_stuck(interrupted, 1h, /*fails=*/false), std::logic_error);
  EXPECT_THROW(search_stuck({}, 1h, /*fails=*/true), std::runtime_error);
  EXPECT_FALSE(has_child_process());
}

TEST(Repulsion, IsCloseToTheSumOverAllPairs) {
  const std::vector<PlanePoint> grid = square_grid(23);
  const auto points = collect<cpu::Vector2>(grid, [](PlanePoint at) {
    return cpu::Vector2{static_cast<float>(at.x), static_cast<float>(at.y)};
  });
  std::vector<cpu::Vector2> forces(points.size());
  const double total = cpu::repel(points, forces, 2);
  double expected = 0;
  for (std::size_t i = 0; i < grid.size(); ++i) {
    double east = 0;
    for (std::size_t j = 0; j < grid.size(); ++j) {
      const double q =
          i == j ? 0
                 : 1 / (1 + std::pow(std::hypot(grid[i].x - grid[j].x, grid[i].y - grid[j].y), 2));
      expected += q;
      east += q * q * (grid[i].x - grid[j].x);
    }
    EXPECT_NEAR(forces[i].x, east, 0.01);
  }
  EXPECT_NEAR(total / expected, 1, 0.01);
}

TEST(Voronoi, JoinsAGridFourWaysAndTwinsToEachOther) {
  std::vector<PlanePoint> points = square_grid(8);
  points.push_back(points[0]);
  auto neighbours = delaunay_neighbours(points);
  std::ranges::sort(neighbours[27]);
  EXPECT_EQ(neighbours[27], (std::vector<std::uint32_t>{19, 26, 28, 35}));
  EXPECT_EQ(neighbours[64], std::vector<std::uint32_t>{0});
}

TEST(Cartogram, GivesCellsAreasInProportionToTheirMasses) {
  std::vector<Cell> cells = voronoi_cells(into_unit_square(square_grid(5)));
  const std::vector<double> areas = collect(cells, signed_area);
  EXPECT_NEAR(std::reduce(areas.begin(), areas.end()), 1, 1e-12);
  EXPECT_NEAR(centroid_of(cells[12]).x, 0.5, 1e-12);
  std::vector<double> masses(25, 1);
  masses[6] = 26;
  EXPECT_LT(equalise_density({}, cells, masses), 0.02);
  EXPECT_NEAR(signed_area(cells[6]), 0.52, 0.02);
  EXPECT_NEAR(signed_area(cells[24]), 0.02, 0.002);
}

TEST(Layout, KeepsPlacesWithTheSameVisitorsTogether) {
  std::mt19937_64 random(1);
  std::vector<Visit> visits;
  for (std::uint32_t i = 0; i < 3000; ++i) {
    visits.push_back({i % 300, static_cast<std::uint32_t>(i % 3 * 40 + random() % 40)});
  }
  const Visitors visitors(300, 120, visits);
  const PlaceLayout layout = lay_out_places({.threads = 1}, visitors);
  for (std::size_t place = 0; place < 120; ++place) {
    const PlanePoint own = layout.embedded[place];
    const std::size_t nearest = std::ranges::min(indices_below(120), {}, [&](std::size_t other) {
      return other == place
                 ? never
                 : std::hypot(layout.embedded[other].x - own.x, layout.embedded[other].y - own.y);
    });
    EXPECT_EQ(nearest / 40, place / 40);
  }
  EXPECT_EQ(collect(layout.centroids, &PlanePoint::x),
            collect(lay_out_places({.threads = 3}, visitors).centroids, &PlanePoint::x));
}

TEST(Uniformity, IsTwoForASquareLatticeAndAboutOneByChance) {
  std::vector<std::uint32_t> sites = indices_below(1600);
  std::erase_if(sites, [](std::size_t place) { return place % 4 != 0 || place / 40 % 4 != 0; });
  const Uniformity uniformity = test_uniformity({}, square_grid(40), sites);
  EXPECT_DOUBLE_EQ(uniformity.index, 2);
  EXPECT_NEAR(uniformity.random_mean, 1.05, 0.1);
}

}  // namespace
}  // namespace cityties::test
