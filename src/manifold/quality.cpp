#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>

#include "cityties/manifold.hpp"
#include "cityties/statistics.hpp"
#include "core/parallel.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "graph/neighbours.hpp"

namespace cityties {
namespace {

struct ClosePair {
  double square;
  std::uint32_t first;
  std::uint32_t second;

  auto operator<=>(const ClosePair&) const = default;
};

/// The closest pairs found so far, and the squared distance beyond which no other pair can join
/// them.
struct Closest {
  std::vector<ClosePair> pairs;
  double limit;

  void trim(std::size_t wanted) {
    if (pairs.size() >= wanted) {
      std::ranges::nth_element(pairs, pairs.begin() + wanted - 1);
      pairs.resize(wanted);
      limit = pairs.back().square;
    }
  }
};

constexpr std::size_t run = 64;

/// Adds the close pairs that start at one point. The coordinates in `axes` are sorted along the
/// first axis, as `order` lists them, and padded with infinity.
void add_pairs_from(const std::vector<std::vector<double>>& axes,
                    std::span<const std::uint32_t> order, std::size_t own, Closest& closest) {
  for (std::size_t first = own + 1;
       first < order.size() && std::pow(axes[0][first] - axes[0][own], 2) <= closest.limit;
       first += run) {
    std::array<double, run> squares{};
    for (const std::vector<double>& axis : axes) {
      for (std::size_t i = 0; i < run; ++i) {
        squares[i] += (axis[first + i] - axis[own]) * (axis[first + i] - axis[own]);
      }
    }
    for (std::size_t i = 0; i < std::min(run, order.size() - first); ++i) {
      if (squares[i] <= closest.limit) {
        closest.pairs.push_back({squares[i], order[own], order[first + i]});
      }
    }
  }
}

/// Finds the closest pairs by sweeping along the first axis, and stops where points are too far
/// apart along it. `limit` is a squared distance within which there are at least `wanted` pairs.
std::vector<ClosePair> closest_pairs(const Context& context, const Embedding& embedding,
                                     std::size_t wanted, double limit) {
  const std::size_t points = embedding.points();
  std::vector<std::uint32_t> order = indices_below(points);
  std::ranges::stable_sort(order, {}, [&](std::size_t point) {
    return embedding.coordinates[point * embedding.dimensions];
  });
  std::vector<std::vector<double>> axes;
  for (std::size_t k = 0; k < embedding.dimensions; ++k) {
    axes.push_back(pick(embedding.axis(k), order));
    axes.back().resize(points + run, HUGE_VAL);
  }

  Closest all{{}, limit};
  std::mutex mutex;
  parallel_chunks(thread_count(context), points, 16,
                  [&](std::size_t begin, std::size_t end, std::size_t /*thread*/) {
                    std::unique_lock lock(mutex);
                    Closest some{{}, all.limit};
                    lock.unlock();
                    for (std::size_t own = begin; own < end; ++own) {
                      add_pairs_from(axes, order, own, some);
                    }
                    lock.lock();
                    all.pairs.insert(all.pairs.end(), some.pairs.begin(), some.pairs.end());
                    if (all.pairs.size() >= 2 * wanted) {
                      all.trim(wanted);
                    }
                  });
  all.trim(wanted);
  std::ranges::sort(all.pairs);
  return all.pairs;
}

}  // namespace

EmbeddingQuality embedding_quality(const Context& context, const Neighbours& localities,
                                   const Embedding& embedding) {
  if (localities.size() != embedding.points()) {
    refuse("There are {} localities for {} points.", localities.size(), embedding.points());
  }
  std::vector<double> given;
  std::vector<double> embedded;
  for (std::size_t node = 0; node < localities.size(); ++node) {
    for (const NearNode neighbour : localities[node]) {
      given.push_back(neighbour.distance);
      embedded.push_back(embedding.distance(node, neighbour.node));
    }
  }
  if (given.empty()) {
    refuse("No point has a neighbour, so there is no quality to measure.");
  }
  const graph::Graph local = local_graph(localities);
  std::size_t edges = 0;
  for (const std::vector<graph::Arc>& arcs : local) {
    edges += arcs.size();
  }
  edges /= 2;

  // The windows reach to twice as many pairs as there are edges, or to the longest edge.
  const double limit = std::pow(std::ranges::max(embedded), 2) * (1 + 1e-12);
  const std::vector<ClosePair> closest = closest_pairs(context, embedding, 2 * edges, limit);
  EmbeddingQuality quality{.metric = regress(given, embedded).r};
  double hits = 0;
  for (std::size_t count = 1; const ClosePair pair : closest) {
    hits +=
        std::ranges::binary_search(local[pair.first], pair.second, {}, &graph::Arc::node) ? 1 : 0;
    if (count == edges) {
      quality.topological = hits / edges;
    }
    if (count == edges || count % (edges / 100 + 1) == 0) {
      quality.windows.push_back({std::sqrt(pair.square), hits / count, hits / edges});
    }
    ++count;
  }
  return quality;
}

}  // namespace cityties
