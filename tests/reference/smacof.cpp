#include "reference/smacof.hpp"

#include <algorithm>
#include <cmath>

namespace cityties::reference {

Matrix distances_among(const Matrix& points) {
  Matrix distances(points.size(), std::vector<double>(points.size()));
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < points.size(); ++j) {
      for (std::size_t k = 0; k < points[i].size(); ++k) {
        distances[i][j] += std::pow(points[i][k] - points[j][k], 2);
      }
      distances[i][j] = std::sqrt(distances[i][j]);
    }
  }
  return distances;
}

double stress(const Matrix& points, const Matrix& distances, const Matrix& weights) {
  const Matrix actual = distances_among(points);
  double sum = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (!std::isnan(distances[i][j])) {
        sum += weights[i][j] * std::pow(actual[i][j] - distances[i][j], 2);
      }
    }
  }
  return sum;
}

Matrix guttman_step(const Matrix& points, const Matrix& distances, const Matrix& weights) {
  const std::size_t count = points.size();
  const std::size_t width = count + points[0].size();
  const Matrix actual = distances_among(points);
  Matrix system(count, std::vector<double>(width));
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < count; ++j) {
      system[i][j] += 1;
      if (i == j || std::isnan(distances[i][j])) {
        continue;
      }
      system[i][i] += weights[i][j];
      system[i][j] -= weights[i][j];
      for (std::size_t k = 0; k < points[i].size() && actual[i][j] > 0; ++k) {
        system[i][count + k] +=
            weights[i][j] * distances[i][j] / actual[i][j] * (points[i][k] - points[j][k]);
      }
    }
  }
  for (std::size_t pivot = 0; pivot < count; ++pivot) {
    for (std::size_t row = 0; row < count; ++row) {
      const double share = row == pivot ? 0 : system[row][pivot] / system[pivot][pivot];
      for (std::size_t column = pivot; column < width; ++column) {
        system[row][column] -= share * system[pivot][column];
      }
    }
  }
  Matrix moved(count);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t column = count; column < width; ++column) {
      moved[i].push_back(system[i][column] / system[i][i]);
    }
  }
  return moved;
}

Matrix shortest_paths(Matrix lengths) {
  for (std::size_t via = 0; via < lengths.size(); ++via) {
    lengths[via][via] = 0;
    for (std::vector<double>& from : lengths) {
      for (std::size_t to = 0; to < lengths.size(); ++to) {
        from[to] = std::min(from[to], from[via] + lengths[via][to]);
      }
    }
  }
  return lengths;
}

}  // namespace cityties::reference
