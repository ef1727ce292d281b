#include "smacof/scaling.hpp"

#include <algorithm>
#include <cmath>

#include "core/algebra.hpp"
#include "core/parallel.hpp"
#include "core/resources.hpp"
#include "cpu/majorizer.hpp"
#include "graph/all_distances.hpp"
#include "graph/components.hpp"
#include "statistics/averages.hpp"
#include "statistics/shuffle.hpp"

namespace cityties {
namespace {

using Vector = std::vector<double>;

/// Finds the top eigenvectors by the block Lanczos method. It grows an orthonormal basis by
/// multiplying its latest vectors by the matrix, which takes one pass over the pairs for each
/// block, and keeps the matrix projected onto that basis.
class KrylovSpace {
 public:
  KrylovSpace(Majorizer& majorizer, std::size_t points, std::size_t block)
      : majorizer_(majorizer), points_(points), block_(block) {}

  /// Returns whether the basis spans every vector whose mean is 0, so that it cannot grow.
  [[nodiscard]] bool is_whole() const { return basis_.size() + 1 >= points_; }

  void grow() {
    const std::size_t first = basis_.size();
    Vector fresh(block_ * points_);
    for (std::size_t k = 0; k < block_ && !is_whole(); ++k) {
      add_to_basis(first > 0 ? images_[first - block_ + k] : random_vector());
      std::ranges::copy(basis_.back(), &fresh[k * points_]);
    }
    Vector product(fresh.size());
    majorizer_.multiply_squares(fresh, product);
    for (std::size_t k = 0; k < basis_.size() - first; ++k) {
      Vector& image = images_.emplace_back(points_);
      add_scaled(-0.5, std::span(product).subspan(k * points_, points_), image);
      centre(image);
      for (std::size_t other = 0; other < images_.size(); ++other) {
        projected_.push_back(dot(basis_[other], image));
      }
    }
  }

  struct Estimate {
    Axes axes;
    /// The largest |matrix v - value v| of any eigenvector v, divided by the largest eigenvalue.
    double error = 0;
  };

  [[nodiscard]] Estimate estimate() const {
    const std::size_t size = basis_.size();
    Vector matrix(size * size);
    for (std::size_t row = 0, next = 0; row < size; ++row) {
      for (std::size_t column = 0; column <= row; ++column) {
        matrix[row * size + column] = matrix[column * size + row] = projected_[next++];
      }
    }
    const EigenPairs pairs = eigen_pairs(matrix, size);
    Estimate estimate{.axes = Axes(block_ * points_)};
    for (std::size_t k = 0; k < std::min(block_, size) && pairs.values[k] > 0; ++k) {
      Vector vector(points_);
      Vector residual(points_);
      for (std::size_t i = 0; i < size; ++i) {
        add_scaled(pairs.vectors[k * size + i], basis_[i], vector);
        add_scaled(pairs.vectors[k * size + i], images_[i], residual);
      }
      add_scaled(-pairs.values[k], vector, residual);
      estimate.error =
          std::max(estimate.error, std::sqrt(dot(residual, residual)) / pairs.values[0]);
      // An eigenvector's sign is arbitrary, so we choose the one that puts the farthest point on
      // the positive side.
      const double farthest = std::ranges::max(vector, {}, [](double x) { return std::abs(x); });
      add_scaled(std::copysign(std::sqrt(pairs.values[k]), farthest), vector,
                 std::span(estimate.axes).subspan(k * points_, points_));
    }
    return estimate;
  }

 private:
  Vector random_vector() {
    Vector vector(points_);
    for (std::uint32_t point = 0; point < points_; ++point) {
      vector[point] = to_uniform(draw(0, Purpose::scaling, point, random_vectors_).a);
    }
    ++random_vectors_;
    return vector;
  }

  /// Adds a vector to the basis. If the basis spans it already, a random vector is added instead.
  void add_to_basis(Vector vector) {
    const double before = dot(vector, vector);
    for (int pass = 0; pass < 2; ++pass) {  // the second removes the first's rounding
      centre(vector);
      for (const Vector& other : basis_) {
        add_scaled(-dot(other, vector), other, vector);
      }
    }
    if (const double after = dot(vector, vector); after > 1e-24 * before) {
      add_scaled(1 / std::sqrt(after), vector, basis_.emplace_back(points_));
    } else {
      add_to_basis(random_vector());
    }
  }

  Majorizer& majorizer_;
  std::size_t points_;
  std::size_t block_;
  std::uint32_t random_vectors_ = 0;
  std::vector<Vector> basis_;
  std::vector<Vector> images_;
  /// The lower triangle of the projected matrix, stored by rows.
  Vector projected_;
};

Axes scale_component(const Context& context, const graph::Graph& graph, std::size_t dimensions) {
  constexpr std::size_t search_budget = 200'000'000;
  std::size_t search_cost = 0;
  for (const std::vector<graph::Arc>& arcs : graph) {
    search_cost += 8 + arcs.size();
  }
  const std::vector<std::uint32_t> landmarks =
      choose_landmarks(graph.size(), std::max<std::size_t>(100, search_budget / search_cost));
  require_memory(context, 8.0 * landmarks.size() * graph.size(), "Classical scaling");
  std::vector<float> distances(landmarks.size() * graph.size());
  const int threads = graph.size() > 100 ? thread_count(context) : 1;
  std::vector<graph::AllDistances> searches(threads, graph::AllDistances(graph));
  parallel_for(threads, landmarks.size(), [&](std::size_t landmark, std::size_t thread) {
    std::ranges::copy(searches[thread].from(landmarks[landmark]),
                      &distances[landmark * graph.size()]);
  });
  return landmark_scaling(context, landmarks, distances, dimensions);
}

}  // namespace

std::vector<double> transposed(std::span<const double> values, std::size_t rows) {
  const std::size_t columns = values.size() / rows;
  std::vector<double> turned(values.size());
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      turned[column * rows + row] = values[row * columns + column];
    }
  }
  return turned;
}

Axes classical_scaling(Majorizer& majorizer, std::size_t points, std::size_t dimensions) {
  // The passes are limited, because only distances with no structure converge slowly, and for them
  // any start will do.
  constexpr int most_passes = 20;
  constexpr double tolerance = 1e-6;
  if (points < 2) {
    return Axes(points * dimensions);
  }
  KrylovSpace space(majorizer, points, dimensions);
  space.grow();
  for (int passes = 2;; ++passes) {
    if (!space.is_whole()) {
      space.grow();
    }
    // An estimate costs more than a pass over a small matrix, so there it is made less often.
    if (points > 1000 || passes % 5 == 0 || space.is_whole()) {
      KrylovSpace::Estimate estimate = space.estimate();
      if (estimate.error < tolerance || passes == most_passes || space.is_whole()) {
        return std::move(estimate.axes);
      }
    }
  }
}

std::vector<std::uint32_t> choose_landmarks(std::size_t points, std::size_t wanted) {
  std::vector<std::uint32_t> landmarks =
      draw_distinct(1, Purpose::scaling, 0, std::min(points, wanted), points);
  std::ranges::sort(landmarks);
  return landmarks;
}

Axes landmark_scaling(const Context& context, std::span<const std::uint32_t> landmarks,
                      std::span<const float> distances, std::size_t dimensions) {
  const std::size_t count = landmarks.size();
  const std::size_t points = distances.size() / count;
  std::vector<float> among;
  for (std::size_t landmark = 0; count < points && landmark < count; ++landmark) {
    std::ranges::copy(pick(distances.subspan(landmark * points), landmarks),
                      std::back_inserter(among));
  }
  const SmacofJob job{static_cast<std::uint32_t>(count), static_cast<std::uint32_t>(dimensions),
                      DensePairs<float>{count < points ? among.data() : distances.data(), nullptr}};
  Axes of_landmarks =
      classical_scaling(*cpu::make_majorizer(job, thread_count(context)), count, dimensions);
  if (count == points) {
    return of_landmarks;
  }

  // Up to a shift, a point's x is minus the sum over landmarks of (the landmark's x / eigenvalue)
  // distance^2 / 2.
  const auto axis = [&](std::size_t k) {
    return std::span(of_landmarks).subspan(k * count, count);
  };
  Axes axes(dimensions * points);
  parallel_for(thread_count(context), dimensions, [&](std::size_t k, std::size_t /*thread*/) {
    const double eigenvalue = dot(axis(k), axis(k));
    if (eigenvalue <= 1e-6 * dot(axis(0), axis(0))) {
      return;
    }
    const std::span along(&axes[k * points], points);
    for (std::size_t landmark = 0; landmark < count; ++landmark) {
      const double share = -0.5 * axis(k)[landmark] / eigenvalue;
      for (std::size_t point = 0; point < points; ++point) {
        const double distance = distances[landmark * points + point];
        along[point] += share * distance * distance;
      }
    }
    centre(along);
  });
  return axes;
}

Axes geodesic_scaling(const Context& context, const graph::Graph& graph, std::size_t dimensions) {
  const graph::Components components = graph::connected_components(graph);
  Axes axes(dimensions * graph.size());
  for (std::size_t component = 0; component < components.members.size(); ++component) {
    const std::vector<std::uint32_t>& members = components.members[component];
    const Axes part =
        scale_component(context, graph::subgraph(graph, components, component), dimensions);
    for (std::size_t i = 0; i < part.size(); ++i) {
      axes[i / members.size() * graph.size() + members[i % members.size()]] = part[i];
    }
  }
  return axes;
}

}  // namespace cityties
