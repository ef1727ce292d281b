#include <algorithm>
#include <set>

#include "core/parallel.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/readers/node_pairs.hpp"

namespace cityties {
namespace {

/// Of a column that may be absent, but not blank.
Labels labels_of(const io::Records& records, std::optional<std::size_t> column,
                 const std::string& otherwise) {
  if (column) {
    static_cast<void>(records.filled_texts(*column));
    return records.labels(*column);
  }
  return {.names = {otherwise}, .of = std::vector<std::uint32_t>(records.size())};
}

/// A weight of 0 is no tie. Other weights are not used, so the user must say that they may differ.
std::vector<std::uint32_t> rows_with_ties(const io::Records& records,
                                          std::optional<std::size_t> weight, bool is_named) {
  std::vector<std::uint32_t> rows = indices_below(records.size());
  if (!weight) {
    return rows;
  }
  const std::vector<double>& weights = records.amounts(*weight);
  std::erase_if(rows, [&](std::size_t row) { return weights[row] == 0; });
  const auto other =
      std::ranges::find_if(rows, [&](std::size_t row) { return weights[row] != weights[rows[0]]; });
  if (other != rows.end() && !is_named) {
    refuse(
        "{}: the ties differ in weight, but the method counts them all alike. Add "
        "`weight_column={}` to count each row whose weight is above 0 as one tie.",
        records.describe_cell(*weight, *other), records.table().header()[*weight]);
  }
  return rows;
}

/// Numbers a city's nodes by themselves. Returns their ids.
std::vector<std::string> renumber(std::span<const std::string> ids, SocialNetwork& network) {
  std::vector<std::uint32_t> used;
  for (const SocialTie tie : network.ties) {
    used.insert(used.end(), {tie.first, tie.second});
  }
  std::ranges::sort(used);
  used.erase(std::ranges::unique(used).begin(), used.end());
  for (SocialTie& tie : network.ties) {
    for (std::uint32_t* end : {&tie.first, &tie.second}) {
      *end = std::ranges::lower_bound(used, *end) - used.begin();
    }
  }
  network.nodes = used.size();
  return pick(ids, used);
}

/// Also says what was read.
SocialCities read_ties(const Context& context, const Input& file, const SocialFileOptions& options,
                       const NetworkColumns& columns, std::string& description) {
  io::PairedTable pairs(context, file, columns);
  if (!options.mentions) {
    pairs.check_undirected(context);
  }
  const std::optional city = pairs.columns.find(io::roles::city(options.city_column));
  const std::optional weight = pairs.columns.find(io::roles::tie_weight(columns.weight));
  const io::Records records(*pairs.table, io::if_present(city), io::if_present(weight), pairs.ends);
  NodeTable people;
  const auto found = io::find_nodes(context, records, pairs.ends, people);
  const std::vector<std::uint32_t> rows = rows_with_ties(records, weight, !columns.weight.empty());
  const Labels labels = labels_of(records, city, file.title());
  SocialCities read{
      collect<SocialCity>(labels.names, [](const std::string& name) { return SocialCity{name}; })};
  read.id_sources = people.id_sources;
  if (city) {
    read.city_sources = {records.source(*city)};
  }
  for (const std::uint32_t row : rows) {
    read.cities[labels.of[row]].network.ties.push_back({found[0][row], found[1][row]});
  }
  for (SocialCity& one : read.cities) {
    if (city || weight) {
      read.ids.push_back(renumber(people.ids, one.network));
    } else {
      one.network.nodes = read.ids.emplace_back(people.ids).size();
    }
    if (options.mentions) {
      one.network.ties = reciprocated(std::move(one.network.ties));
    }
  }
  description =
      fmt::format("Read {} {}{} from {}: {}.", rows.size(), options.mentions ? "mentions" : "ties",
                  city ? fmt::format(" in {} cities", labels.names.size()) : "", file.string(),
                  pairs.columns.describe());
  return read;
}

/// Rows about people who have no tie are passed over.
void read_partition(const Context& context, const Input& file, const std::string& default_city,
                    const SocialFileOptions& options, SocialCities& read) {
  const auto table = io::open_table(
      context, file,
      io::options_for({io::roles::member(), io::roles::community()}, DecimalMark::point));
  io::Columns columns(*table);
  const std::size_t node = columns.require(io::roles::member());
  const std::size_t outer = columns.require(io::roles::community());
  const std::optional inner = columns.find({"subcommunities", {"subcommunity"}});
  const io::Role given_city = io::roles::city(options.city_column);
  const std::optional city =
      columns.find(columns.has(given_city) ? given_city : io::roles::city(""));
  const io::Records records(*table, {node, outer, inner.value_or(outer), city.value_or(outer)}, {});
  const Labels cities = labels_of(records, city, default_city);
  const Labels communities = labels_of(records, outer, "");
  const Labels subcommunities = labels_of(records, inner, "");

  const auto names = collect<std::string>(read.cities, &SocialCity::name);
  const std::vector<std::uint32_t> city_of =
      io::IdIndex(names, "the cities")
          .find_all(cities.names, file.string(), "Name its cities as the tables of ties do.");
  const auto indexes = collect<std::shared_ptr<io::IdIndex>>(city_of, [&](std::size_t index) {
    return std::make_shared<io::IdIndex>(read.ids[index], "");
  });
  for (std::size_t row = 0; const std::string& id : records.filled_texts(node)) {
    SocialCity& one = read.cities[city_of[cities.of[row]]];
    one.communities.resize(one.network.nodes, no_community);
    one.subcommunities.resize(inner ? one.network.nodes : 0, no_community);
    if (const std::uint32_t person = indexes[cities.of[row]]->find(id);
        person != io::IdIndex::unknown) {
      if (one.communities[person] != no_community) {
        refuse("{}: '{}' has a community already. Give each node one row.",
               records.describe_cell(node, row), id);
      }
      one.communities[person] = communities.of[row];
      if (inner) {
        one.subcommunities[person] = subcommunities.of[row];
      }
    }
    ++row;
  }
  note(context, fmt::format("Read communities from {}: {}.", file.string(), columns.describe()));
}

}  // namespace

SocialCities read_social_cities(const Context& context, std::span<const Input> files,
                                const SocialFileOptions& options, const NetworkColumns& columns) {
  std::vector<SocialCities> by_file(files.size());
  std::vector<std::string> descriptions(files.size());
  const Context shared = for_threads(context);
  parallel_for(thread_count(context), files.size(), [&](std::size_t file, std::size_t /*thread*/) {
    by_file[file] = read_ties(shared, files[file], options, columns, descriptions[file]);
  });
  SocialCities all;
  std::set<std::string> names;
  for (std::size_t file = 0; file < files.size(); ++file) {
    note(context, descriptions[file]);
    for (const SocialCity& city : by_file[file].cities) {
      if (!names.insert(city.name).second) {
        refuse("{} holds a second city called '{}'. Rename it.", files[file].string(), city.name);
      }
    }
    std::ranges::move(by_file[file].cities, std::back_inserter(all.cities));
    std::ranges::move(by_file[file].ids, std::back_inserter(all.ids));
    std::ranges::move(by_file[file].id_sources, std::back_inserter(all.id_sources));
    std::ranges::move(by_file[file].city_sources, std::back_inserter(all.city_sources));
  }
  if (options.partitions.size() > all.cities.size()) {
    refuse("There are more partitions than cities. Give one for each, in the same order.");
  }
  for (std::size_t i = 0; i < options.partitions.size(); ++i) {
    read_partition(context, options.partitions[i], all.cities[i].name, options, all);
  }
  for (const SocialCity& city : all.cities) {
    if (!options.partitions.empty() && city.communities.empty()) {
      refuse("{} has no partition. Give one for every city, or for none.", city.name);
    }
  }
  return all;
}

}  // namespace cityties
