#include <fmt/ranges.h>

#include <algorithm>

#include "cityties/files.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "geometry/places.hpp"
#include "io/readers/network_checks.hpp"
#include "io/readers/place_checks.hpp"

namespace cityties {
namespace {

/// Returns the stations that links join.
std::vector<std::uint32_t> warn_of_dead_ends(const Context& context, const RailLines& lines,
                                             bool directions_are_stated) {
  std::vector<bool> is_left(lines.stations.size());
  std::vector<bool> is_reached(lines.stations.size());
  for (const Link& link : lines.links) {
    is_left[link.from] = true;
    is_reached[link.to] = true;
  }
  std::vector<std::uint32_t> used;
  std::vector<std::string> one_way;
  for (std::uint32_t station = 0; station < lines.stations.size(); ++station) {
    if (is_left[station] || is_reached[station]) {
      used.push_back(station);
    }
    if (is_left[station] != is_reached[station]) {
      one_way.push_back(lines.station_ids[station]);
    }
  }
  if (!one_way.empty() && !directions_are_stated) {
    warn(context,
         fmt::format("Links are one-way, and trains only arrive at or only leave {}. A line that "
                     "runs both ways needs a row for each direction, or `two_way`.",
                     io::quote_some(one_way)));
  }
  return used;
}

}  // namespace

RailLines read_lines(const Context& context, std::span<const Input> lines, const Zones& zones,
                     const LineFileOptions& options) {
  if (zones.places.empty()) {
    refuse(
        "Stations are reached through their nearest zones, but {} has no coordinates. Add lon and "
        "lat to it, or give `geometry`.",
        zones.file.string());
  }
  io::Nodes stations =
      io::read_nodes(context, options.stations, zones, options.places, options.decimal_mark);
  const std::string owner = "the stations of " + options.stations.string();
  const PairColumnOptions columns{
      .unit = options.unit, .unit_option = "line_time_unit", .decimal_mark = options.decimal_mark};
  // The two directions of a line may be in different files, so they are checked together.
  io::LinkTable all{.directions_are_stated = true};
  for (const Input& file : lines) {
    io::UnusedOptions unused;
    const io::LinkTable table = io::read_links(context, file, columns, io::PairKind::lines,
                                               options.two_way, stations.ids, owner, unused);
    all.links.insert(all.links.end(), table.links.begin(), table.links.end());
    all.directions_are_stated = all.directions_are_stated && table.directions_are_stated;
    all.unread_direction_column =
        std::max(all.unread_direction_column, table.unread_direction_column);
  }
  RailLines read{stations.places, all.links, options.wait, std::move(stations.ids),
                 stations.id_source};
  if (read.links.empty()) {
    return read;
  }
  io::check_links(context,
                  fmt::to_string(fmt::join(collect<std::string>(lines, &Input::string), " and ")),
                  all, read.station_ids, read.stations);

  const Places places =
      read.stations.select(warn_of_dead_ends(context, read, all.directions_are_stated));
  const std::vector<double> metres = collect(find_nearest(places, zones.places), &Nearest::metres);
  io::require_near(metres, places, zones.places, owner, "the zones");
  note(context,
       fmt::format("The lines join {} stations, the farthest {:.1f} km from a zone; each trip on "
                   "them waits {}.",
                   places.size(), std::ranges::max(metres) / 1000, format_duration(options.wait)));
  return read;
}

}  // namespace cityties
