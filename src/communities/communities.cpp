#include "cityties/communities.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <functional>
#include <future>
#include <thread>

#include "communities/modularity.hpp"
#include "core/parallel.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "graph/components.hpp"
#include "graph/triangles.hpp"
#include "statistics/averages.hpp"

namespace cityties {
namespace {

void check_city(const SocialCity& city) {
  const SocialNetwork& network = city.network;
  const auto is_stray = [&](SocialTie tie) {
    return std::max(tie.first, tie.second) >= network.nodes;
  };
  if (network.nodes > max_network_nodes || std::ranges::any_of(network.ties, is_stray)) {
    refuse("{}: give at most {} nodes, and ties between those, counting from 0.", city.name,
           max_network_nodes);
  }
  if (std::ranges::all_of(network.ties, [](SocialTie tie) { return tie.first == tie.second; })) {
    refuse("{} has no tie between two different people. Check its table.", city.name);
  }
  for (const std::vector<std::uint32_t>* given : {&city.communities, &city.subcommunities}) {
    if (!given->empty() && (given->size() != network.nodes || city.communities.empty())) {
      refuse("{}: give a community for each of the {} nodes.", city.name, network.nodes);
    }
  }
}

/// Returns the network's largest connected component, and fills in the city's basic statistics, as
/// in the paper's table 1.
SocialNetwork giant_component(const SocialNetwork& whole, CityCommunities& city) {
  const graph::Graph graph =
      graph::make_undirected(whole.nodes, collect<graph::Edge>(whole.ties, [](SocialTie tie) {
                               return graph::Edge{tie.first, tie.second, 1};
                             }));
  const graph::Components components = graph::connected_components(graph);
  city.members = components.members[0];
  SocialNetwork giant{.nodes = city.members.size()};
  Neighbours links(giant.nodes);
  for (std::uint32_t node = 0; node < giant.nodes; ++node) {
    for (const graph::Arc arc : graph[city.members[node]]) {
      const std::uint32_t other = components.position[arc.node];
      links[node].push_back({other, 1});
      if (node < other) {
        giant.ties.push_back({node, other});
      }
    }
  }
  std::vector<double> degrees = collect(links, &std::vector<NearNode>::size);
  const double two_paths = dot(degrees, degrees) / 2 - static_cast<double>(giant.ties.size());
  city.ties = giant.ties.size();
  city.mean_degree = centre(degrees);
  city.degree_variance = dot(degrees, degrees) / (giant.nodes - 1.0);
  city.clustering =
      3.0 * triangle_excess({.threads = 1}, links, 0).triangles / std::max(two_paths, 1.0);
  return giant;
}

Partition given_partition(const SocialCity& city, std::span<const std::uint32_t> labels,
                          std::span<const std::uint32_t> nodes) {
  const Partition picked = pick(labels, nodes);
  if (std::ranges::count(picked, no_community) > 0) {
    refuse("{}: {} people of the giant component are not in the partition. Give each a community.",
           city.name, std::ranges::count(picked, no_community));
  }
  return renumbered(picked);
}

/// One community, without its ties to others.
struct Part {
  std::size_t city = 0;
  std::size_t community = 0;
  /// The members' indices in the largest connected component.
  std::vector<std::uint32_t> members{};
  SocialNetwork network{};
};

std::vector<Part> parts_of(std::size_t city, const SocialNetwork& giant,
                           const Partition& partition) {
  std::vector<Part> parts(std::ranges::max(partition) + 1, Part{city});
  std::vector<std::uint32_t> position;
  for (std::uint32_t node = 0; node < giant.nodes; ++node) {
    Part& part = parts[partition[node]];
    part.community = partition[node];
    part.members.push_back(node);
    position.push_back(part.network.nodes++);
  }
  for (const auto [first, second] : giant.ties) {
    if (partition[first] == partition[second]) {
      parts[partition[first]].network.ties.push_back({position[first], position[second]});
    }
  }
  return parts;
}

std::vector<Part> partition_city(const SocialCity& given, const CommunityOptions& options,
                                 std::size_t index, CityCommunities& city,
                                 const std::stop_token& stop) {
  city.name = given.name;
  const SocialNetwork giant = giant_component(given.network, city);
  city.community = given.communities.empty()
                       ? find_partition(giant, options, stop)
                       : given_partition(given, given.communities, city.members);
  city.stages = split_stages(giant, city.community);
  city.modularity = measure_block(giant, city.community).modularity;
  city.subcommunity.resize(giant.nodes);
  std::vector<Part> parts = parts_of(index, giant, city.community);
  city.blocks.resize(parts.size());
  return parts;
}

void partition_part(const SocialCity& given, const CommunityOptions& options, const Part& part,
                    CityCommunities& city, const std::stop_token& stop) {
  const Partition inner =
      given.subcommunities.empty()
          ? find_partition(part.network, options, stop)
          : given_partition(given, given.subcommunities, pick(city.members, part.members));
  city.blocks[part.community] = measure_block(part.network, inner);
  for (std::size_t i = 0; i < inner.size(); ++i) {
    city.subcommunity[part.members[i]] = inner[i];
  }
}

/// Calls task(index, stop) in parallel. One partition can take an hour, so this thread only reports
/// progress; if that throws, as on Ctrl-C, the worker's destructor asks the tasks to stop.
template <class Task>
void run_watched(const Context& context, std::string_view name, std::size_t count,
                 const Task& task) {
  const int threads = thread_count(context);
  std::atomic<std::size_t> done = 0;
  std::packaged_task<void(std::stop_token)> work([&](const std::stop_token& stop) {
    parallel_for(threads, count, [&](std::size_t index, std::size_t /*thread*/) {
      task(index, stop);
      ++done;
    });
  });
  std::future<void> outcome = work.get_future();
  const std::jthread worker(std::move(work));
  while (outcome.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
    report_progress(context, name, 1.0 * done / count);
  }
  outcome.get();
}

}  // namespace

std::vector<SocialTie> reciprocated(std::vector<SocialTie> mentions) {
  std::ranges::sort(mentions);
  mentions.erase(std::ranges::unique(mentions).begin(), mentions.end());
  std::vector<SocialTie> ties;
  std::ranges::copy_if(mentions, std::back_inserter(ties), [&](SocialTie tie) {
    return tie.first < tie.second &&
           std::ranges::binary_search(mentions, SocialTie{tie.second, tie.first});
  });
  return ties;
}

std::vector<CityCommunities> find_communities(const Context& context,
                                              std::span<const SocialCity> cities,
                                              const CommunityOptions& options) {
  std::ranges::for_each(cities, check_city);
  // The largest go first, so that no thread is left with a long job at the end.
  std::vector<std::uint32_t> order = indices_below(cities.size());
  std::ranges::stable_sort(order, std::greater{},
                           [&](std::size_t city) { return cities[city].network.ties.size(); });
  std::vector<CityCommunities> found(cities.size());
  std::vector<std::vector<Part>> parts_by_city(cities.size());
  run_watched(context, "Finding communities", cities.size(),
              [&](std::size_t turn, const std::stop_token& stop) {
                const std::size_t city = order[turn];
                parts_by_city[city] =
                    partition_city(cities[city], options, city, found[city], stop);
              });

  std::vector<Part> parts;
  for (std::vector<Part>& some : parts_by_city) {
    std::ranges::move(some, std::back_inserter(parts));
  }
  std::ranges::sort(parts, std::greater{},
                    [](const Part& part) { return part.network.ties.size(); });
  run_watched(context, "Splitting communities", parts.size(),
              [&](std::size_t turn, const std::stop_token& stop) {
                const Part& part = parts[turn];
                partition_part(cities[part.city], options, part, found[part.city], stop);
              });
  for (CityCommunities& city : found) {
    city.union_estimate = union_estimate(city.blocks);
  }
  return found;
}

}  // namespace cityties
