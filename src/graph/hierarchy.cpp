// Builds a contraction hierarchy. Nodes are taken out one at a time, cheapest first. Wherever the
// only shortest path between two neighbours ran through the node, a shortcut replaces that path.

#include "graph/hierarchy.hpp"

#include <algorithm>
#include <queue>
#include <utility>

#include "core/resources.hpp"
#include "graph/dijkstra.hpp"

namespace cityties::graph {
namespace {

class Contraction {
 public:
  explicit Contraction(Graph graph)
      : leaving_(std::move(graph)),
        entering_(reversed(leaving_)),
        levels_(leaving_.size()),
        is_target_(leaving_.size()),
        witnesses_(leaving_) {}

  /// Finds the shortcuts that taking the node out would need, and returns its cost. The cost
  /// favours a low level and few shortcuts for each arc removed, since both make sweeps short.
  double cost_of(std::uint32_t node) {
    shortcuts_.clear();
    for (const Arc in : entering_[node]) {
      find_shortcuts(in, node);
    }
    const std::size_t removed = entering_[node].size() + leaving_[node].size();
    return levels_[node] +
           4 * static_cast<double>(shortcuts_.size()) / static_cast<double>(removed + 1);
  }

  /// Takes a node out, using the shortcuts that cost_of(node) has just found. The node keeps its
  /// arcs, which all lead higher, and its neighbours drop their arcs to it.
  void take_out(std::uint32_t node) {
    const auto detach = [&](const std::vector<Arc>& arcs, Graph& opposite) {
      for (const Arc arc : arcs) {
        std::erase_if(opposite[arc.node], [&](Arc back) { return back.node == node; });
        levels_[arc.node] = std::max(levels_[arc.node], levels_[node] + 1);
      }
    };
    detach(leaving_[node], entering_);
    detach(entering_[node], leaving_);
    for (const Edge& shortcut : shortcuts_) {
      add_or_shorten(leaving_[shortcut.from], {shortcut.to, shortcut.length});
      add_or_shorten(entering_[shortcut.to], {shortcut.from, shortcut.length});
    }
  }

  Hierarchy result() && {
    return {.up = std::move(leaving_), .down = std::move(entering_), .levels = std::move(levels_)};
  }

 private:
  /// Looks for paths that avoid the node, and notes a shortcut where it finds none. Giving up early
  /// can add a needless shortcut, but never makes a path wrong.
  void find_shortcuts(Arc in, std::uint32_t node) {
    constexpr int most_settled = 100;
    double longest = 0;
    int targets = 0;
    for (const Arc out : leaving_[node]) {
      is_target_[out.node] = out.node != in.node;
      if (is_target_[out.node]) {
        longest = std::max(longest, in.length + out.length);
        ++targets;
      }
    }
    int settled = 0;
    witnesses_.search(in.node, [&](std::uint32_t reached, double distance) {
      targets -= is_target_[reached] ? 1 : 0;
      if (targets == 0 || distance > longest || ++settled > most_settled) {
        return Step::stop;
      }
      return reached == node ? Step::skip : Step::expand;
    });
    for (const Arc out : leaving_[node]) {
      is_target_[out.node] = false;
      if (witnesses_.distances()[out.node] > in.length + out.length) {
        shortcuts_.push_back({in.node, out.node, in.length + out.length});
      }
    }
  }

  Graph leaving_;
  Graph entering_;
  std::vector<std::uint32_t> levels_;
  std::vector<bool> is_target_;
  Dijkstra witnesses_;
  std::vector<Edge> shortcuts_;
};

}  // namespace

Hierarchy contract(const Context& context, Graph graph) {
  const auto nodes = static_cast<std::uint32_t>(graph.size());
  Contraction contraction(std::move(graph));
  using Candidate = std::pair<double, std::uint32_t>;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> queue;
  for (std::uint32_t node = 0; node < nodes; ++node) {
    queue.emplace(contraction.cost_of(node), node);
  }
  // Costs go stale as neighbours are taken out, so each is worked out again when its turn comes.
  for (std::uint32_t done = 0; done < nodes;) {
    const std::uint32_t node = queue.top().second;
    queue.pop();
    const double cost = contraction.cost_of(node);
    if (!queue.empty() && cost > queue.top().first) {
      queue.emplace(cost, node);
      continue;
    }
    contraction.take_out(node);
    if (++done % 4096 == 0) {
      report_progress(context, "Preparing the network", 1.0 * done / nodes);
    }
  }
  return std::move(contraction).result();
}

}  // namespace cityties::graph
