// Turns flows into distances, as in section 6.2.1 of the paper.

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <tuple>

#include "core/algebra.hpp"
#include "core/parallel.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "graph/neighbours.hpp"
#include "graph/triangles.hpp"
#include "manifold/flow_network.hpp"
#include "statistics/averages.hpp"

namespace cityties {
namespace {

/// Adds up the flows in both directions. The links come sorted, each with origin < destination.
std::vector<Flow> undirected_links(std::span<const Flow> flows) {
  std::vector<Flow> sorted;
  for (const auto [origin, destination, amount] : flows) {
    if (origin != destination && amount > 0) {
      sorted.push_back({std::min(origin, destination), std::max(origin, destination), amount});
    }
  }
  std::ranges::sort(
      sorted, {}, [](Flow flow) { return std::tuple(flow.origin, flow.destination, flow.amount); });
  std::vector<Flow> links;
  for (const Flow flow : sorted) {
    if (links.empty() || links.back().origin != flow.origin ||
        links.back().destination != flow.destination) {
      links.push_back({flow.origin, flow.destination, 0});
    }
    links.back().amount += flow.amount;
  }
  return links;
}

double default_min_flow(std::span<const Flow> flows, std::span<const Flow> links) {
  constexpr double least_count = 5;
  const bool has_fractions =
      std::ranges::any_of(flows, [](Flow flow) { return flow.amount != std::floor(flow.amount); });
  return has_fractions && median_of(collect(links, &Flow::amount)) < least_count ? 0 : least_count;
}

/// The logarithms that a link's distance is made of.
struct LinkTerms {
  std::uint32_t other;
  double strengths;
  double degrees;
  double flow;
};

/// The terms of each node's links.
using Terms = std::vector<std::vector<LinkTerms>>;

/// Computes the terms of every link, and lists in `linked` the nodes that have one.
Terms terms_of(std::size_t nodes, std::span<const Flow> links, std::vector<std::uint32_t>& linked) {
  std::vector<double> strength(nodes);
  std::vector<double> degree(nodes);
  for (const Flow link : links) {
    for (const std::uint32_t end : {link.origin, link.destination}) {
      strength[end] += link.amount;
      ++degree[end];
    }
  }
  std::vector<std::uint32_t> position(nodes);
  for (std::uint32_t node = 0; node < nodes; ++node) {
    position[node] = linked.size();
    if (degree[node] > 0) {
      linked.push_back(node);
      strength[node] = std::log(strength[node]);
      degree[node] = std::log(degree[node]);
    }
  }
  Terms terms(linked.size());
  for (const auto [first, second, amount] : links) {
    LinkTerms link{position[second], strength[first] + strength[second],
                   degree[first] + degree[second], std::log(amount)};
    terms[position[first]].push_back(link);
    link.other = position[first];
    terms[position[second]].push_back(link);
  }
  return terms;
}

struct Exponents {
  double eta;
  double xi;

  [[nodiscard]] NearNode measure(const LinkTerms& link) const {
    return {link.other, eta * link.strengths - xi * link.degrees - link.flow};
  }

  auto operator<=>(const Exponents&) const = default;
};

/// Fits ln flow = c + eta ln(strengths) - xi ln(degrees), to four decimals. A term that does not
/// vary gets the exponent 0.
Exponents fit_exponents(std::span<const LinkTerms> rows) {
  std::vector<double> strengths = collect(rows, &LinkTerms::strengths);
  std::vector<double> degrees = collect(rows, &LinkTerms::degrees);
  std::vector<double> flows = collect(rows, &LinkTerms::flow);
  centre(strengths);
  centre(degrees);
  centre(flows);
  const double cross = dot(strengths, degrees);
  const std::array normal{dot(strengths, strengths), cross, cross, dot(degrees, degrees)};
  const std::vector<double> slopes = solve_least_norm(
      normal, std::array{dot(strengths, flows), dot(degrees, flows)}, 1e-12 * rows.size());
  const auto rounded = [](double value) { return std::rint(value * 1e4) / 1e4; };
  return {rounded(slopes[0]), rounded(-slopes[1])};
}

/// Repeatedly refits the exponents on each node's farthest local link, so that all localities come
/// to have the same radius. The iteration can cycle, so it stops once the change is down to a tenth
/// or a result repeats.
Exponents settle_exponents(const Context& context, Terms& terms) {
  std::vector<LinkTerms> rows;
  for (std::uint32_t node = 0; node < terms.size(); ++node) {
    std::ranges::copy_if(terms[node], std::back_inserter(rows),
                         [&](const LinkTerms& link) { return link.other > node; });
  }
  Exponents latest = fit_exponents(rows);
  rows.resize(terms.size());
  for (std::set<Exponents> seen; seen.size() < 50 && seen.insert(latest).second;) {
    parallel_for(
        thread_count(context), terms.size(), [&](std::size_t node, std::size_t /*thread*/) {
          std::vector<LinkTerms>& links = terms[node];
          const auto farthest = links.begin() + std::min(links.size(), locality_neighbours) - 1;
          std::ranges::nth_element(links, farthest, is_nearer,
                                   [&](const LinkTerms& link) { return latest.measure(link); });
          rows[node] = *farthest;
        });
    const Exponents before = std::exchange(latest, fit_exponents(rows));
    if (std::abs(latest.eta - before.eta) <= 0.1 * std::abs(before.eta) &&
        std::abs(latest.xi - before.xi) <= 0.1 * std::abs(before.xi)) {
      break;
    }
  }
  return latest;
}

}  // namespace

void check_flows(std::size_t nodes, std::span<const Flow> flows) {
  constexpr double most = 1e18;
  if (nodes > max_embedded_points) {
    refuse("There are {} nodes. Give at most {}.", nodes, max_embedded_points);
  }
  for (const Flow flow : flows) {
    if (std::max(flow.origin, flow.destination) >= nodes ||
        !(flow.amount >= 0 && flow.amount <= most)) {
      refuse(
          "There is a flow of {} from node {} to node {}. Give 0 to {:g}, between nodes below {}.",
          flow.amount, flow.origin, flow.destination, most, nodes);
    }
  }
}

Neighbours FlowNetwork::localities() const {
  return collect<std::vector<NearNode>>(links, [](const std::vector<NearNode>& all) {
    return std::vector(all.begin(), all.begin() + std::min(all.size(), locality_neighbours));
  });
}

FlowNetwork flow_network(const Context& context, std::size_t nodes, std::span<const Flow> flows,
                         const FlowOptions& options) {
  check_flows(nodes, flows);
  if (!(options.broken_triangles >= 0 && options.broken_triangles < 1)) {
    refuse("The share of broken triangles is {}. Give 0 or more, and under 1.",
           options.broken_triangles);
  }
  if (!(options.min_flow.value_or(0) >= 0)) {
    refuse("The minimum flow is {}. Give 0 or more.", options.min_flow.value_or(0));
  }
  require_memory(context, 200.0 * flows.size(), "A network of these flows");
  std::vector<Flow> links = undirected_links(flows);
  if (links.empty()) {
    refuse("No flow above 0 joins two different nodes, so there is nothing to embed.");
  }
  FlowNetwork network{.min_flow =
                          options.min_flow ? *options.min_flow : default_min_flow(flows, links)};
  const double largest = std::ranges::max(links, {}, &Flow::amount).amount;
  std::erase_if(links, [&](Flow link) { return link.amount < network.min_flow; });
  network.link_count = links.size();
  Terms terms = terms_of(nodes, links, network.nodes);
  if (network.nodes.size() <= locality_neighbours) {
    refuse("Only {} nodes have a link of {} or more, and a locality takes {}. {}",
           network.nodes.size(), network.min_flow, locality_neighbours + 1,
           nodes > locality_neighbours
               ? fmt::format("Lower `min_flow`; the largest link is {}.", largest)
               : "Give a larger network, or its distances with `distances`.");
  }

  const Exponents exponents = settle_exponents(context, terms);
  network.eta = exponents.eta;
  network.xi = exponents.xi;
  network.constant = -HUGE_VAL;
  for (const std::vector<LinkTerms>& of_node : terms) {
    const std::vector<NearNode>& measured = network.links.emplace_back(
        collect<NearNode>(of_node, [&](const LinkTerms& link) { return exponents.measure(link); }));
    network.constant = std::max(network.constant, -std::ranges::min(measured, is_nearer).distance);
  }
  const TriangleExcess excess = triangle_excess(context, network.links, options.broken_triangles);
  network.triangles = excess.triangles;
  network.constant = std::max(network.constant, excess.quantile);

  const double least_distance = -std::log1p(-std::exp(-1.0));
  parallel_for(thread_count(context), terms.size(), [&](std::size_t node, std::size_t /*thread*/) {
    for (NearNode& link : network.links[node]) {
      link.distance = std::max(link.distance + network.constant, least_distance);
    }
    std::ranges::sort(network.links[node], is_nearer);
  });
  return network;
}

}  // namespace cityties
