// Tests whether the network's localities end sharply, and whether they end where geographic ones
// do, as in section 2 of the paper.

#include <algorithm>
#include <array>
#include <cmath>

#include "cityties/manifold.hpp"
#include "core/parallel.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "geometry/places.hpp"
#include "statistics/inference.hpp"

namespace cityties {
namespace {

struct Moments {
  double count = 0;
  double sum = 0;
  double squares = 0;

  void add(Moments more) { *this = {count + more.count, sum + more.sum, squares + more.squares}; }
  [[nodiscard]] double mean() const { return sum / count; }
  [[nodiscard]] double spread() const { return std::max(0.0, squares - sum * mean()); }
};

/// Finds the outward steps through one node A at a time.
class Explorer {
 public:
  Explorer(const Neighbours& links, const Places& places, std::span<const Position> positions)
      : links_(links),
        coordinates_(places.coordinates),
        positions_(positions),
        linked_to_a_(links.size(), none),
        linked_to_origin_(links.size(), none) {}

  std::vector<OutwardStep> steps_through(std::uint32_t a) {
    for (const NearNode link : links_[a]) {
      linked_to_a_[link.node] = a;
    }
    std::vector<OutwardStep> steps;
    for (const auto [origin, to_a] : links_[a]) {
      const std::vector<NearNode>& around = links_[origin];
      const auto b = std::ranges::find_if(
          std::ranges::upper_bound(around, to_a, {}, &NearNode::distance), around.end(),
          [&](NearNode other) { return linked_to_a_[other.node] == a; });
      if (b != around.end()) {
        steps.push_back({to_a, b->distance, metres(origin, b->node)});
      } else if (const Moments beyond = unlinked_metres(origin, a); beyond.count > 0) {
        steps.push_back({to_a, HUGE_VAL, beyond.mean()});
      }
    }
    return steps;
  }

 private:
  static constexpr std::uint32_t none = 0xffff'ffff;

  [[nodiscard]] double metres(std::uint32_t from, std::uint32_t to) const {
    return positions_.empty() ? NAN
                              : metres_between(positions_[from], positions_[to], coordinates_);
  }

  /// Gathers the distances to all the unlinked nodes, since they are equally far in the network.
  /// Taking only the first would mistake the nodes' order for geography.
  Moments unlinked_metres(std::uint32_t origin, std::uint32_t a) {
    for (const NearNode link : links_[origin]) {
      linked_to_origin_[link.node] = origin;
    }
    Moments moments;
    // A hub with tens of thousands of links would cost the square of that, so only an even sample
    // of them is used.
    const std::size_t stride = links_[a].size() / 4000 + 1;
    for (std::size_t i = 0; i < links_[a].size(); i += stride) {
      if (const NearNode b = links_[a][i];
          b.node != origin && linked_to_origin_[b.node] != origin) {
        moments.add({1, metres(origin, b.node)});
      }
    }
    return moments;
  }

  const Neighbours& links_;
  Coordinates coordinates_;
  std::span<const Position> positions_;
  std::vector<std::uint32_t> linked_to_a_;
  std::vector<std::uint32_t> linked_to_origin_;
};

}  // namespace

Dichotomy test_dichotomy(const Context& context, const FlowNetwork& network, const Places& places) {
  const std::size_t nodes = network.links.size();
  check_places(places);
  if (!places.empty() && places.size() != nodes) {
    refuse("There are {} places for {} linked nodes. Give one for each.", places.size(), nodes);
  }
  const auto positions = collect<Position>(
      indices_below(places.size()), [&](std::size_t node) { return position_of(places, node); });
  const std::size_t sampled_one_in = network.link_count / 2000 + 1;
  std::vector<std::array<Moments, 2>> moments(nodes);
  std::vector<std::vector<OutwardStep>> samples(nodes);
  std::vector explorers(thread_count(context), Explorer(network.links, places, positions));
  parallel_for(thread_count(context), nodes, [&](std::size_t a, std::size_t thread) {
    for (std::size_t turn = a; const OutwardStep step : explorers[thread].steps_through(a)) {
      moments[a][std::isinf(step.to_b) ? 1 : 0].add({1, step.metres, step.metres * step.metres});
      if (turn++ % sampled_one_in == 0) {
        samples[a].push_back(step);
      }
    }
    if (thread == 0) {
      report_progress(context, "Testing the dichotomy", 1.0 * a / nodes);
    }
  });

  Dichotomy dichotomy;
  Moments linked;
  Moments unlinked;
  for (std::size_t a = 0; a < nodes; ++a) {
    linked.add(moments[a][0]);
    unlinked.add(moments[a][1]);
    dichotomy.sample.insert(dichotomy.sample.end(), samples[a].begin(), samples[a].end());
  }
  const double freedom = linked.count + unlinked.count - 2;
  const double variance = (linked.spread() + unlinked.spread()) / freedom;
  const double error = std::sqrt(variance * (1 / linked.count + 1 / unlinked.count));
  dichotomy.linked = static_cast<std::uint64_t>(linked.count);
  dichotomy.unlinked = static_cast<std::uint64_t>(unlinked.count);
  dichotomy.linked_metres = linked.mean();
  dichotomy.unlinked_metres = unlinked.mean();
  dichotomy.p = t_tail((unlinked.mean() - linked.mean()) / error, freedom);
  return dichotomy;
}

}  // namespace cityties
