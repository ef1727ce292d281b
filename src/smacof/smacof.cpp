// Chooses between the dense and the sparse path, finds a start, and embeds components apart.

#include "cityties/smacof.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "cpu/majorizer.hpp"
#include "graph/components.hpp"
#include "smacof/descent.hpp"
#include "smacof/matrix.hpp"

namespace cityties {
namespace {

void check_options(const SmacofOptions& options, std::size_t points) {
  if (points < 2 || points > max_embedded_points) {
    refuse("There are {} points to embed. Give 2 to {}.", points, max_embedded_points);
  }
  check_dimensions(options.dimensions);
  if (const std::size_t steps = options.steps.value_or(0); steps > max_smacof_steps) {
    refuse("{} steps were asked for. Give at most {}.", steps, max_smacof_steps);
  }
  if (!(options.tolerance >= 0 && options.tolerance < 1)) {
    refuse("The tolerance is {}. Give a share of the stress, such as 1e-6.", options.tolerance);
  }
  const auto is_sound = [](double value) { return std::abs(value) <= 1e3 * max_embedded_distance; };
  if (!options.start.empty() && (options.start.size() != points * options.dimensions ||
                                 !std::ranges::all_of(options.start, is_sound))) {
    refuse("The start must have {} finite coordinates for each of the {} points.",
           options.dimensions, points);
  }
  // If all the points coincide the gradient is 0, so no step would ever move them.
  if (!options.start.empty() && std::equal(options.start.begin() + options.dimensions,
                                           options.start.end(), options.start.begin())) {
    refuse("The start has every point in one place. Spread them, or give no start.");
  }
}

/// Returns each weighted pair once, sorted and with first < second.
std::vector<WeightedPair> distinct_pairs(const DistanceList& list) {
  std::vector<WeightedPair> pairs;
  for (WeightedPair pair : list.pairs) {
    if (std::max(pair.first, pair.second) >= list.points) {
      refuse("A pair names point {}, but there are {}, counting from 0.",
             std::max(pair.first, pair.second), list.points);
    }
    if (pair.first != pair.second) {
      check_pair(pair);
      if (pair.weight > 0 && !std::isnan(pair.distance)) {
        pairs.push_back({std::min(pair.first, pair.second), std::max(pair.first, pair.second),
                         pair.distance, pair.weight});
      }
    }
  }
  const auto ends = [](const WeightedPair& pair) { return std::pair(pair.first, pair.second); };
  std::ranges::sort(pairs, {}, [](const WeightedPair& pair) {
    return std::tie(pair.first, pair.second, pair.distance, pair.weight);
  });
  const auto clash = std::ranges::adjacent_find(pairs, [&](const auto& one, const auto& next) {
    return ends(one) == ends(next) &&
           !(nearly_equal(one.distance, next.distance) && nearly_equal(one.weight, next.weight));
  });
  if (clash != pairs.end()) {
    throw PairError(
        clash->first, clash->second,
        fmt::format("is given with distance {} and weight {}, and again with {} and {}. "
                    "Keep one, or average them.",
                    clash[0].distance, clash[0].weight, clash[1].distance, clash[1].weight));
  }
  pairs.erase(std::ranges::unique(pairs, {}, ends).begin(), pairs.end());
  if (pairs.empty()) {
    refuse("No pair has both a distance and a weight above 0, so there is nothing to embed.");
  }
  return pairs;
}

SmacofJob sparse_job(std::span<const WeightedPair> pairs, std::size_t points,
                     std::size_t dimensions) {
  SparsePairs lists{.starts = std::vector<std::size_t>(points + 1),
                    .others = std::vector<std::uint32_t>(2 * pairs.size()),
                    .distances = std::vector<double>(2 * pairs.size()),
                    .weights = std::vector<double>(2 * pairs.size())};
  for (const WeightedPair& pair : pairs) {
    ++lists.starts[pair.first + 1];
    ++lists.starts[pair.second + 1];
  }
  std::partial_sum(lists.starts.begin(), lists.starts.end(), lists.starts.begin());
  std::vector<std::size_t> next = lists.starts;
  std::vector<double> degrees(points);
  for (const WeightedPair& pair : pairs) {
    for (const auto& [point, other] :
         {std::pair(pair.first, pair.second), std::pair(pair.second, pair.first)}) {
      const std::size_t at = next[point]++;
      lists.others[at] = other;
      lists.distances[at] = pair.distance;
      lists.weights[at] = pair.weight;
      degrees[point] += pair.weight;
    }
  }
  return {static_cast<std::uint32_t>(points), static_cast<std::uint32_t>(dimensions),
          std::move(lists), std::move(degrees)};
}

double weighted_squares_of(std::span<const WeightedPair> pairs) {
  double sum = 0;
  for (const WeightedPair& pair : pairs) {
    sum += pair.weight * pair.distance * pair.distance;
  }
  return sum;
}

/// Adds a component's stress at each step to the total. Whichever stopped sooner keeps its last
/// stress for the remaining steps.
void add_stresses(std::vector<double> part, std::vector<double>& total) {
  const std::size_t steps = std::max(part.size(), total.size());
  part.resize(steps, part.back());
  total.resize(steps, total.back());
  add_scaled(1, part, total);
}

double relative_stress(double stress, double weighted_squares) {
  return weighted_squares > 0 ? std::sqrt(stress / weighted_squares) : 0;
}

/// Finds a start for a matrix with missing distances. They are estimated by shortest paths over
/// each point's nearest and a few far others.
Axes start_with_gaps(const Context& context, const CheckedMatrix& matrix,
                     std::vector<graph::Edge> edges, std::size_t dimensions) {
  const graph::Graph nearest = matrix.nearest(16, 16);
  for (std::uint32_t point = 0; point < nearest.size(); ++point) {
    for (const graph::Arc arc : nearest[point]) {
      edges.push_back({point, arc.node, arc.length});
    }
  }
  return geodesic_scaling(context, graph::make_undirected(nearest.size(), edges), dimensions);
}

}  // namespace

void check_dimensions(std::size_t dimensions) {
  if (dimensions < 1 || dimensions > max_dimensions) {
    refuse("{} dimensions were asked for. Give 1 to {}.", dimensions, max_dimensions);
  }
}

double Embedding::distance(std::size_t first, std::size_t second) const {
  double square = 0;
  for (std::size_t k = 0; k < dimensions; ++k) {
    const double apart = coordinates[first * dimensions + k] - coordinates[second * dimensions + k];
    square += apart * apart;
  }
  return std::sqrt(square);
}

std::vector<double> Embedding::axis(std::size_t dimension) const {
  return collect(indices_below(points()),
                 [&](std::size_t point) { return coordinates[point * dimensions + dimension]; });
}

Embedding smacof(const Context& context, const DistanceList& list, const SmacofOptions& options) {
  check_options(options, list.points);
  const std::size_t dimensions = options.dimensions;
  require_memory(context, 400.0 * list.pairs.size() + 150.0 * list.points * dimensions,
                 "Embedding");
  const std::vector<WeightedPair> pairs = distinct_pairs(list);
  const auto edges = collect<graph::Edge>(pairs, [](const WeightedPair& pair) {
    return graph::Edge{pair.first, pair.second, pair.distance};
  });
  const graph::Graph graph = graph::make_undirected(list.points, edges);
  const graph::Components components = graph::connected_components(graph);
  std::vector<std::vector<WeightedPair>> pairs_in(components.members.size());
  for (const WeightedPair& pair : pairs) {
    pairs_in[components.of[pair.first]].push_back({components.position[pair.first],
                                                   components.position[pair.second], pair.distance,
                                                   pair.weight});
  }

  Embedding embedding{.dimensions = dimensions,
                      .coordinates = options.start,
                      .stresses = {0},
                      .component = components.of,
                      .components = components.members.size()};
  if (options.start.empty()) {
    embedding.coordinates = transposed(geodesic_scaling(context, graph, dimensions), dimensions);
  }
  const double gap = 2 * std::ranges::max(pairs, {}, &WeightedPair::distance).distance;
  // Only the largest component may use a GPU. Setting one up for each small component would take
  // longer than embedding it.
  Context on_cpu = context;
  on_cpu.device = Device::cpu;
  double next_left = 0;
  for (std::size_t component = 0; component < embedding.components; ++component) {
    const std::vector<std::uint32_t>& members = components.members[component];
    const auto coordinate = [&](std::size_t i) -> double& {
      return embedding.coordinates[members[i % members.size()] * dimensions + i / members.size()];
    };
    Descent descent = descend(component == 0 ? context : on_cpu,
                              sparse_job(pairs_in[component], members.size(), dimensions), options,
                              collect(indices_below(members.size() * dimensions), coordinate),
                              weighted_squares_of(pairs_in[component]));
    const auto [left, right] = std::ranges::minmax(std::span(descent.axes).first(members.size()));
    const double shift = component == 0 ? 0 : next_left - left;
    next_left = right + shift + gap;
    for (std::size_t i = 0; i < descent.axes.size(); ++i) {
      coordinate(i) = descent.axes[i] + (i < members.size() ? shift : 0);
    }
    add_stresses(std::move(descent.stresses), embedding.stresses);
    embedding.device = component == 0 ? descent.device : embedding.device;
  }
  embedding.relative_stress = relative_stress(embedding.stress(), weighted_squares_of(pairs));
  return embedding;
}

Embedding smacof(const Context& context, const CheckedMatrix& matrix,
                 const SmacofOptions& options) {
  // If fewer than this share of the pairs are known, a list of them is smaller than the matrix and
  // quicker to go through.
  constexpr double sparse_density = 0.1;
  const SmacofJob job = matrix.job(options.dimensions);
  check_options(options, job.points);
  std::vector<graph::Edge> tree = matrix.spanning_tree();
  if (tree.size() + 1 < job.points || matrix.density() < sparse_density) {
    SmacofOptions started = options;
    if (options.start.empty() && matrix.has_every_distance()) {
      const auto majorizer = cpu::make_majorizer(job, thread_count(context));
      started.start =
          transposed(classical_scaling(*majorizer, job.points, job.dimensions), job.dimensions);
    }
    return smacof(context, DistanceList{matrix.weighted_pairs(), job.points}, started);
  }

  Axes start;
  if (!options.start.empty()) {
    start = transposed(options.start, job.points);
  } else if (!matrix.has_every_distance()) {
    start = start_with_gaps(context, matrix, std::move(tree), job.dimensions);
  }
  const Descent descent = descend(context, job, options, start, matrix.weighted_squares());
  return {.device = descent.device,
          .dimensions = job.dimensions,
          .coordinates = transposed(descent.axes, job.dimensions),
          .stresses = descent.stresses,
          .relative_stress = relative_stress(descent.stresses.back(), matrix.weighted_squares()),
          .component = std::vector<std::uint32_t>(job.points)};
}

Embedding smacof(const Context& context, const DistanceMatrix& matrix,
                 const SmacofOptions& options) {
  check_options(options, matrix.points);
  return smacof(context, CheckedMatrix(context, matrix), options);
}

}  // namespace cityties
