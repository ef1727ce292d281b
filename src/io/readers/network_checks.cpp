#include "io/readers/network_checks.hpp"

#include <algorithm>

#include "core/doubts.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "geometry/places.hpp"
#include "statistics/averages.hpp"
#include "travel/network/network.hpp"

namespace cityties::io {
namespace {

/// Fewer links than this say too little about a network as a whole.
constexpr std::size_t enough_links = 10;

void check_ways_back(const Context& context, const std::string& name, const LinkTable& table,
                     std::span<const std::string> ids) {
  const graph::Graph graph = graph_of({.nodes = ids.size(), .links = table.links});
  const std::vector<std::uint32_t> component = graph::strong_components(graph);
  std::size_t links = 0;
  std::size_t paired = 0;
  std::size_t dead_ends = 0;
  std::string example;
  for (std::uint32_t from = 0; from < graph.size(); ++from) {
    for (const graph::Arc arc : graph[from]) {
      const bool is_paired =
          std::ranges::binary_search(graph[arc.node], from, {}, &graph::Arc::node);
      ++links;
      paired += is_paired ? 1 : 0;
      dead_ends += component[from] != component[arc.node] ? 1 : 0;
      if (!is_paired && example.empty()) {
        example = fmt::format("'{}' to '{}'", ids[from], ids[arc.node]);
      }
    }
  }
  const bool has_unread_column = !table.unread_direction_column.empty() && paired < links;
  const std::string cause = fmt::format(
      "{}: each row is one direction, and {} of the {} links have no row for the way back, such as "
      "{}.{}",
      name, links - paired, links, example,
      has_unread_column ? fmt::format(" Column '{}' is not read.", table.unread_direction_column)
                        : "");
  if (2 * dead_ends > links || (paired == 0 && links >= enough_links) || has_unread_column) {
    question(context, Doubt::one_way, cause,
             has_unread_column ? "Add `two_way` if every link runs both ways, or else replace that "
                                 "column with 'oneway', of true and false."
                               : "Add `two_way`, or a column 'oneway' of true and false, or a row "
                                 "for each direction.");
  } else if (5 * paired < links && links >= enough_links) {
    warn(context, cause + " If they run both ways, add `two_way`.");
  }
}

/// Metres or seconds taken for minutes are slower than any walk, and minutes taken for seconds are
/// faster than any train.
void check_speeds(const Context& context, const std::string& name, std::span<const Link> links,
                  const Places& places) {
  constexpr double slowest_km_per_hour = 1;
  constexpr double fastest_km_per_hour = 1000;
  constexpr std::size_t most_sampled = 1000;
  std::vector<double> speeds;
  for (std::size_t i = 0; i < links.size(); i += links.size() / most_sampled + 1) {
    const double metres = metres_between(position_of(places, links[i].from),
                                         position_of(places, links[i].to), places.coordinates);
    if (metres > 0 && links[i].seconds > 0) {
      speeds.push_back(3.6 * metres / links[i].seconds);
    }
  }
  if (speeds.size() < enough_links) {
    return;
  }
  if (const double typical = median_of(speeds);
      typical < slowest_km_per_hour || typical > fastest_km_per_hour) {
    question(context, Doubt::times,
             fmt::format("{}: its links go at about {:.3g} km/h, so their times may be lengths or "
                         "in another unit.",
                         name, typical),
             "Check the column of times and its unit, and the unit of the coordinates.");
  }
}

}  // namespace

void check_links(const Context& context, const std::string& name, const LinkTable& table,
                 std::span<const std::string> ids, const Places& places) {
  if (!table.directions_are_stated) {
    check_ways_back(context, name, table, ids);
  }
  if (!places.empty()) {
    check_speeds(context, name, table.links, places);
  }
}

}  // namespace cityties::io
