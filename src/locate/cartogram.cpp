// As in "Diffusion-based method for producing density-equalizing maps": the density diffuses until
// it is even, and the cells' corners drift with it at -grad(density) / density. Diffusion takes
// explicit steps on a grid, which is halved whenever the density has become smooth on it.

#include "locate/cartogram.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "core/resources.hpp"
#include "geometry/polygons.hpp"

namespace cityties {
namespace {

template <class Visit>
void for_each_side(const Cell& cell, const Visit& visit) {
  for (std::size_t i = 0; i < cell.size(); ++i) {
    visit(cell[i], cell[i + 1 < cell.size() ? i + 1 : 0]);
  }
}

/// Returns the cell with extra corners along its sides, so that they can bend.
Cell subdivided(const Cell& cell, double longest) {
  Cell fine;
  for_each_side(cell, [&](PlanePoint from, PlanePoint to) {
    const int parts = static_cast<int>(std::hypot(to.x - from.x, to.y - from.y) / longest) + 1;
    for (int part = 0; part < parts; ++part) {
      fine.push_back({std::lerp(from.x, to.x, 1.0 * part / parts),
                      std::lerp(from.y, to.y, 1.0 * part / parts)});
    }
  });
  return fine;
}

/// The density on a square grid. A border mirrors the grid's edge, so that nothing flows out.
class Density {
 public:
  explicit Density(std::size_t side) : side_(side), values_((side + 2) * (side + 2)) {}

  /// Paints the cells' densities onto the grid. Each side of a cell raises or lowers the density
  /// along the rows that it crosses.
  Density(std::size_t side, std::span<const Cell> cells, std::span<const double> masses)
      : Density(side) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const double density = masses[i] / std::max(signed_area(cells[i]), 1e-12);
      for_each_side(subdivided(cells[i], 1.0 / side),
                    [&](PlanePoint from, PlanePoint to) { add_side(from, to, density); });
    }
    const double least = 1e-3 * std::reduce(masses.begin(), masses.end());
    for (std::size_t row = 1; row <= side; ++row) {
      double running = 0;
      for (std::size_t column = 1; column <= side; ++column) {
        running += at(row, column);
        at(row, column) = std::max(running, least);
      }
    }
    mirror();
  }

  [[nodiscard]] std::size_t side() const { return side_; }

  [[nodiscard]] Density halved() const {
    Density half(side_ / 2);
    for (std::size_t row = 0; row < side_; ++row) {
      for (std::size_t column = 0; column < side_; ++column) {
        half.at(row / 2 + 1, column / 2 + 1) += at(row + 1, column + 1) / 4;
      }
    }
    half.mirror();
    return half;
  }

  /// Takes a step, and adds how far it carries each corner of the grid, in grid cells.
  void diffuse(std::vector<PlanePoint>& drift) {
    constexpr double time = 0.2;
    for (std::size_t row = 0; row <= side_; ++row) {
      for (std::size_t column = 0; column <= side_; ++column) {
        const double rising = at(row, column) - at(row + 1, column + 1);
        const double falling = at(row + 1, column) - at(row, column + 1);
        const double scale =
            2 * time /
            (at(row, column) + at(row, column + 1) + at(row + 1, column) + at(row + 1, column + 1));
        drift[row * (side_ + 1) + column].x += scale * (rising + falling);
        drift[row * (side_ + 1) + column].y += scale * (rising - falling);
      }
    }
    next_.resize(values_.size());
    for (std::size_t i = side_ + 2; i < values_.size() - side_ - 2; ++i) {
      next_[i] =
          (1 - 4 * time) * values_[i] + time * (values_[i - 1] + values_[i + 1] +
                                                values_[i - side_ - 2] + values_[i + side_ + 2]);
    }
    values_.swap(next_);
    mirror();
  }

 private:
  double& at(std::size_t row, std::size_t column) { return values_[row * (side_ + 2) + column]; }
  [[nodiscard]] double at(std::size_t row, std::size_t column) const {
    return values_[row * (side_ + 2) + column];
  }

  void add_side(PlanePoint from, PlanePoint to, double density) {
    const auto last = static_cast<double>(side_ - 1);
    const double x = std::clamp((from.x + to.x) / 2, 0.0, 1.0) * side_;
    const auto column = static_cast<std::size_t>(std::min(x, last));
    const auto [low, high] = std::minmax({from.y * side_, to.y * side_});
    for (auto row = static_cast<std::size_t>(std::max(low, 0.0)); row <= std::min(high, last);
         ++row) {
      const double height = std::min(high, row + 1.0) - std::max(low, 1.0 * row);
      const double step = std::copysign(density * height, from.y - to.y);
      at(row + 1, column + 1) += step * (column + 1 - x);
      at(row + 1, column + 2) += step * (x - column);
    }
  }

  void mirror() {
    for (std::size_t row = 1; row <= side_; ++row) {
      at(row, 0) = at(row, 1);
      at(row, side_ + 1) = at(row, side_);
    }
    std::copy_n(&at(1, 0), side_ + 2, &at(0, 0));
    std::copy_n(&at(side_, 0), side_ + 2, &at(side_ + 1, 0));
  }

  std::size_t side_;
  std::vector<double> values_;
  std::vector<double> next_;
};

PlanePoint carried(PlanePoint point, std::span<const PlanePoint> drift, std::size_t side) {
  const double x = point.x * side;
  const double y = point.y * side;
  const std::size_t column = std::min<std::size_t>(static_cast<int>(x), side - 1);
  const std::size_t row = std::min<std::size_t>(static_cast<int>(y), side - 1);
  const PlanePoint* below = &drift[row * (side + 1) + column];
  const PlanePoint* above = below + side + 1;
  const auto along = [&](double PlanePoint::* axis) {
    const double lower = below[0].*axis + (x - column) * (below[1].*axis - below[0].*axis);
    const double upper = above[0].*axis + (x - column) * (above[1].*axis - above[0].*axis);
    return std::clamp(point.*axis + (lower + (y - row) * (upper - lower)) / side, 0.0, 1.0);
  };
  return {along(&PlanePoint::x), along(&PlanePoint::y)};
}

void diffuse_fully(int threads, Density density, std::span<Cell> cells) {
  constexpr std::size_t coarsest = 8;
  constexpr int steps_per_move = 4;
  for (;; density = density.halved()) {
    const std::size_t side = density.side();
    for (int move = 0; move < (side == coarsest ? 40 : 10); ++move) {
      std::vector<PlanePoint> drift((side + 1) * (side + 1));
      for (int step = 0; step < steps_per_move; ++step) {
        density.diffuse(drift);
      }
      parallel_chunks(
          threads, cells.size(), 64, [&](std::size_t begin, std::size_t end, std::size_t) {
            for (Cell& cell : cells.subspan(begin, end - begin)) {
              std::ranges::transform(cell, cell.begin(),
                                     [&](PlanePoint point) { return carried(point, drift, side); });
            }
          });
    }
    if (side == coarsest) {
      return;
    }
  }
}

}  // namespace

double equalise_density(const Context& context, std::span<Cell> cells,
                        std::span<const double> masses) {
  // One round cannot resolve cells that are smaller than the grid's. It does enlarge them, so the
  // next round can.
  constexpr int most_rounds = 6;
  constexpr double close_enough = 0.01;
  const std::size_t side = std::clamp<std::size_t>(
      std::bit_ceil(static_cast<std::size_t>(6 * std::sqrt(cells.size()))), 128, 2048);
  const double total = std::reduce(masses.begin(), masses.end());
  double misplaced = 1;
  for (int round = 0; round < most_rounds && misplaced > close_enough; ++round) {
    report_progress(context, "Drawing the cartogram", 1.0 * round / most_rounds);
    for (Cell& cell : cells) {
      cell = subdivided(cell, 3.0 / side);
    }
    diffuse_fully(thread_count(context), Density(side, cells, masses), cells);
    misplaced = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      misplaced += std::abs(signed_area(cells[i]) - masses[i] / total) / 2;
    }
  }
  return misplaced;
}

}  // namespace cityties
