#include <algorithm>

#include "cityties/files.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "io/id_index.hpp"
#include "io/network.hpp"
#include "io/places.hpp"
#include "travel/geometry.hpp"

namespace cityties {

RailLines read_lines(const Context& context, std::span<const Input> lines, const Zones& zones,
                     const LineFileOptions& options) {
  if (zones.places.empty()) {
    refuse(
        "Stations hang on their nearest zones, but {} has no coordinates. Add lon and lat to it, "
        "or give --geometry.",
        zones.file.string());
  }
  io::Nodes stations =
      io::read_nodes(options.stations, zones, options.places, options.decimal_mark);
  RailLines read{.stations = stations.places, .wait = options.wait};
  for (const Input& file : lines) {
    const std::vector<Link> links =
        io::read_links(context, file,
                       {.unit = options.unit,
                        .unit_option = "--line-time-unit",
                        .decimal_mark = options.decimal_mark},
                       stations.ids, "the stations of " + options.stations.string());
    read.links.insert(read.links.end(), links.begin(), links.end());
  }

  std::vector<bool> is_left(stations.ids.size());
  std::vector<bool> is_reached(stations.ids.size());
  for (const Link& link : read.links) {
    is_left[link.from] = true;
    is_reached[link.to] = true;
  }
  std::vector<std::uint32_t> used;
  std::vector<std::string> one_way;
  for (std::uint32_t station = 0; station < stations.ids.size(); ++station) {
    if (is_left[station] || is_reached[station]) {
      used.push_back(station);
    }
    if (is_left[station] != is_reached[station]) {
      one_way.push_back(stations.ids[station]);
    }
  }
  if (!one_way.empty()) {
    warn(context,
         fmt::format("Links are one-way, and trains only arrive at or only leave {}. A line "
                     "that runs both ways needs a row for each direction.",
                     io::quote_some(one_way)));
  }
  const Places places = read.stations.select(used);
  std::vector<double> metres;
  std::ranges::transform(find_nearest(places, zones.places), std::back_inserter(metres),
                         &Nearest::metres);
  if (!metres.empty()) {
    io::require_near(metres, places, zones.places, "the stations of " + options.stations.string(),
                     "the zones");
    note(context,
         fmt::format("The lines join {} stations, the farthest {:.1f} km from a zone; each "
                     "trip on them waits {}.",
                     used.size(), std::ranges::max(metres) / 1000, format_duration(options.wait)));
  }
  return read;
}

}  // namespace cityties
