#pragma once

// Reading tables of flows, visits, journeys and friendships. Link cityties::io.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "cityties/communities.hpp"
#include "cityties/files.hpp"
#include "cityties/locate.hpp"
#include "cityties/manifold.hpp"
#include "cityties/polycentricity.hpp"

namespace cityties {

/// Here too, columns that are not named are found by their usual names.
struct NetworkColumns {
  /// Of the table of nodes. x and y may be in any unit, and count as metres unless one is given.
  std::string id{};
  PlaceOptions places{};
  /// Of the table of pairs: origin and destination, user and place, or two friends.
  std::string first{};
  std::string second{};
  /// Its flows, distances or counts. Where counts are optional, "none" says that there are none.
  std::string amount{};
  DecimalMark decimal_mark = DecimalMark::detect;
  /// Of distances or of ties; "none" says that there are none.
  std::string weight{};
  /// Of flows, which are added up over all days. Its name, or "none", says that this is meant.
  std::string day{};
};

struct NodeTable {
  /// For messages. If it is empty, the readers below take the nodes from their own tables, numbers
  /// by value and then other ids in order.
  std::string file{};
  std::vector<std::string> ids{};
  /// Empty if the table has none.
  std::vector<std::string> names{};
  Places places{};
  /// The column of ids, or the two columns of a table of pairs.
  std::vector<IdSource> id_sources{};

  /// By id, or else by name in any case. Refuses, naming `option`, if none or several match.
  [[nodiscard]] std::uint32_t find(const std::string& id_or_name, const std::string& option) const;

  /// The name, or the id if there is none.
  [[nodiscard]] const std::string& label(std::size_t node) const {
    return names.empty() || names[node].empty() ? ids[node] : names[node];
  }

  [[nodiscard]] NodeTable select(std::span<const std::uint32_t> chosen) const;
};

/// An empty input gives an empty table.
NodeTable read_node_table(const Context& context, const Input& file,
                          const NetworkColumns& columns = {});

std::vector<Flow> read_flows(const Context& context, const Input& file, NodeTable& nodes,
                             const NetworkColumns& columns = {});

/// The flows between each node and the origin, from a table of flows or one with a row per node.
std::vector<double> read_flows_with(const Context& context, const Input& file, NodeTable& nodes,
                                    std::uint32_t origin, const NetworkColumns& columns = {});

/// A row for each node; the origin may have none.
std::vector<double> read_cases(const Context& context, const Input& file, const NodeTable& nodes,
                               std::uint32_t origin, const std::string& column,
                               const NetworkColumns& columns = {});

/// An array, or a square table of text. Empty if the file has a row for each pair instead.
/// Numbers that seem to mark unknown distances are questioned, unless weights will tell those.
std::optional<Array> read_distance_matrix(const Context& context, const Input& file,
                                          NodeTable& nodes, const NetworkColumns& columns = {},
                                          bool has_weights = false);

/// Pairs with a distance, and a weight if there is such a column.
std::vector<WeightedPair> read_distances(const Context& context, const Input& file,
                                         NodeTable& nodes, const NetworkColumns& columns = {});

/// Leaves in `places` only those that somebody visits.
Visitors read_visits(const Context& context, const Input& file, NodeTable& places,
                     const NetworkColumns& columns = {});

/// Pairs of nodes and nothing else: links between stations, or places that touch.
std::vector<StationLink> read_links(const Context& context, const Input& file, NodeTable& nodes,
                                    DecimalMark decimal_mark = DecimalMark::detect);

struct JourneyOptions {
  /// Dates, times such as 2014-01-20 08:15, or names of days.
  std::string day_column{};
  std::string hour_column{};
  /// Otherwise Saturdays and Sundays are left out.
  bool all_days = false;
  /// Holidays, say, as the day column has them.
  std::vector<std::string> skipped_days{};
  /// From the first up to but not including the second; it may pass midnight.
  std::optional<std::pair<int, int>> hours{};
};

struct ArrivalTable {
  std::vector<std::string> ids{};
  std::vector<std::string> names{};
  std::vector<Arrivals> arrivals{};
  std::vector<IdSource> id_sources{};
};

/// A row for each journey, or for each pair of stations with a count. Stations are ids or names.
/// With a column of days, the journeys are averaged over those that are kept.
ArrivalTable read_journeys(const Context& context, const Input& input, const NodeTable& stations,
                           const Hops& hops, const JourneyOptions& options = {},
                           const NetworkColumns& columns = {});

/// A row for each destination, with its journeys of 1, 2... hops in h1, h2... Stations that have no
/// name take their row's.
ArrivalTable read_histograms(const Context& context, const Input& file, NodeTable& stations,
                             const NetworkColumns& columns = {});

struct SocialFileOptions {
  /// Of a table that holds several cities. One called "city" is found.
  std::string city_column{};
  /// Whether rows are mentions, of which only those that are returned make ties.
  bool mentions = false;
  /// None, one for each table of ties, or one with a column of cities.
  std::vector<Input> partitions{};
};

struct SocialCities {
  std::vector<SocialCity> cities{};
  /// [city][node]
  std::vector<std::vector<std::string>> ids{};
  std::vector<IdSource> id_sources{};
  /// Of the cities' names, where a column gave them.
  std::vector<IdSource> city_sources{};
};

/// A table without a column of cities is one city, named after its file.
SocialCities read_social_cities(const Context& context, std::span<const Input> files,
                                const SocialFileOptions& options = {},
                                const NetworkColumns& columns = {});

}  // namespace cityties
