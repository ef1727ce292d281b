#include "smacof/matrix.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "cpu/distance_statistics.hpp"
#include "statistics/shuffle.hpp"

namespace cityties {
namespace {

std::size_t size_of(const Numbers& numbers) {
  return std::visit([](auto typed) { return typed.size(); }, numbers);
}

const double* as_doubles(const Context& context, const Numbers& numbers,
                         std::vector<double>& copy) {
  return std::visit(
      [&]<class T>(std::span<const T> typed) -> const double* {
        if constexpr (std::is_same_v<T, double>) {
          return typed.data();
        } else if constexpr (std::is_same_v<T, Half>) {
          refuse("float16 is too coarse to embed. Convert it with astype('f4').");
        } else {
          require_memory(context, 8.0 * typed.size(), "Converting the matrix to float64");
          copy.assign(typed.begin(), typed.end());
          return copy.data();
        }
      },
      numbers);
}

void check_mirrored(const WeightedPair& pair, const WeightedPair& mirror) {
  const auto require_alike = [&](std::string_view what, double there, double back) {
    if (!nearly_equal(there, back) && !(std::isnan(there) && std::isnan(back))) {
      throw PairError(pair.first, pair.second,
                      fmt::format("has the {} {}, but {} the other way round. Make the matrix "
                                  "symmetric, as (M + M.T) / 2 does.",
                                  what, there, back));
    }
  };
  require_alike("distance", pair.distance, mirror.distance);
  require_alike("weight", pair.weight, mirror.weight);
}

}  // namespace

bool nearly_equal(double first, double second) {
  return first == second ||
         std::abs(first - second) <= cpu::mirror_tolerance * std::min(first, second);
}

void check_pair(const WeightedPair& pair) {
  if (!(pair.weight >= 0 && pair.weight <= max_pair_weight)) {
    throw PairError(
        pair.first, pair.second,
        fmt::format("has the weight {}. Give 0 to {:g}.", pair.weight, max_pair_weight));
  }
  const bool is_unknown = std::isnan(pair.distance) || (pair.weight == 0 && pair.distance > 0);
  if (!is_unknown && !(pair.distance >= 0 && pair.distance <= max_embedded_distance)) {
    throw PairError(pair.first, pair.second,
                    fmt::format("has the distance {}. Give 0 to {:g}, or NaN if it is not known.",
                                pair.distance, max_embedded_distance));
  }
}

CheckedMatrix::CheckedMatrix(const Context& context, const DistanceMatrix& matrix)
    : threads_(thread_count(context)), points_(matrix.points) {
  for (const Numbers& values : {matrix.distances, matrix.weights.value_or(matrix.distances)}) {
    if (matrix.points > max_embedded_points || size_of(values) != matrix.points * matrix.points) {
      refuse("A matrix has {} values for {} points. Give a row and a column for each point.",
             size_of(values), matrix.points);
    }
  }
  using Singles = std::span<const float>;
  if (std::holds_alternative<Singles>(matrix.distances) &&
      (!matrix.weights || std::holds_alternative<Singles>(*matrix.weights))) {
    statistics<float>({std::get<Singles>(matrix.distances).data(),
                       matrix.weights ? std::get<Singles>(*matrix.weights).data() : nullptr});
  } else {
    statistics<double>({as_doubles(context, matrix.distances, distances_),
                        matrix.weights ? as_doubles(context, *matrix.weights, weights_) : nullptr});
  }
}

/// A quick pass says which rows may hold a fault, and only those are gone through pair by pair.
template <class Real>
void CheckedMatrix::statistics(DensePairs<Real> pairs) {
  pairs_ = pairs;
  const std::vector<cpu::RowStatistics> rows = cpu::distance_statistics(pairs, points_, threads_);
  double weighted = 0;
  double farthest = 0;
  for (std::uint32_t row = 0; row < points_; ++row) {
    for (std::uint32_t column = 0; rows[row].is_suspect && column < points_; ++column) {
      if (column != row) {
        check_pair(pair(row, column));
        check_mirrored(pair(row, column), pair(column, row));
      }
    }
    degrees_.push_back(rows[row].degree);
    weighted_squares_ += rows[row].weighted_squares / 2;
    weighted += rows[row].weighted;
    farthest = std::max(farthest, rows[row].farthest);
    all_known_ = all_known_ && rows[row].known + 1 == points_;
  }
  for (std::uint32_t row = 0; row < points_; ++row) {
    if (const double own = pair(row, row).distance; std::abs(own) > 1e-3 * farthest) {
      throw PairError(row, row,
                      fmt::format("has the distance {}, but a point is at 0 from itself. Set the "
                                  "diagonal to 0; or if these are similarities, convert them.",
                                  own));
    }
  }
  density_ = weighted / std::max(1.0, points_ * (points_ - 1.0));
  if (all_known_ && pairs.weights == nullptr) {
    degrees_.clear();
  }
}

WeightedPair CheckedMatrix::pair(std::uint32_t first, std::uint32_t second) const {
  return std::visit(
      [&](auto pairs) {
        const std::size_t at = std::size_t{first} * points_ + second;
        const double distance = pairs.distances[at];
        const double weight = pairs.weights != nullptr ? pairs.weights[at] : 1;
        return WeightedPair{first, second, distance, std::isnan(distance) ? 0 : weight};
      },
      pairs_);
}

SmacofJob CheckedMatrix::job(std::size_t dimensions) const {
  return std::visit(
      [&](auto pairs) {
        return SmacofJob{points_, static_cast<std::uint32_t>(dimensions), pairs, degrees_};
      },
      pairs_);
}

std::vector<WeightedPair> CheckedMatrix::weighted_pairs() const {
  std::vector<WeightedPair> pairs;
  for (std::uint32_t row = 0; row < points_; ++row) {
    for (std::uint32_t column = 0; column < row; ++column) {
      if (const WeightedPair one = pair(row, column); one.weight > 0) {
        pairs.push_back(one);
      }
    }
  }
  return pairs;
}

std::vector<graph::Edge> CheckedMatrix::spanning_tree() const {
  std::vector<std::uint32_t> unreached = indices_below(points_);
  std::erase(unreached, 0);
  std::vector<graph::Edge> tree;
  for (std::size_t reached = 0; reached <= tree.size() && !unreached.empty(); ++reached) {
    const std::uint32_t from = reached == 0 ? 0 : tree[reached - 1].to;
    std::erase_if(unreached, [&](std::uint32_t to) {
      const WeightedPair one = pair(from, to);
      if (one.weight > 0) {
        tree.push_back({from, to, one.distance});
      }
      return one.weight > 0;
    });
  }
  return tree;
}

graph::Graph CheckedMatrix::nearest(std::size_t count, std::size_t scattered) const {
  graph::Graph graph(points_);
  const auto fill = [&](const auto* distances, std::uint32_t row) {
    std::vector<graph::Arc>& arcs = graph[row];
    double limit = max_embedded_distance;
    for (std::uint32_t column = 0; column < points_; ++column) {
      if (const double distance = distances[column]; distance < limit && column != row) {
        arcs.insert(std::ranges::upper_bound(arcs, distance, {}, &graph::Arc::length),
                    {column, distance});
        if (arcs.size() >= count) {
          arcs.resize(count);
          limit = arcs.back().length;
        }
      }
    }
    for (std::uint32_t i = 0; i < scattered; ++i) {
      const std::uint32_t column = to_index(draw(2, Purpose::scaling, row, i).a, points_);
      if (distances[column] <= max_embedded_distance) {
        arcs.push_back({column, distances[column]});
      }
    }
  };
  parallel_for(threads_, points_, [&](std::size_t row, std::size_t /*thread*/) {
    std::visit([&](auto pairs) { fill(pairs.distances + row * points_, row); }, pairs_);
  });
  return graph;
}

}  // namespace cityties
