#include "cityties/analysis/city.hpp"

#include <fmt/ranges.h>

#include <utility>

#include "cityties/lines.hpp"
#include "cityties/network.hpp"
#include "cityties/speed_model.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"

namespace cityties::analysis {
namespace {

/// The options that were given for a matrix of times. Those for its columns serve a network too.
std::vector<std::string> options_for_times(const CityRequest& request, bool with_columns) {
  const PairColumnOptions& columns = request.columns;
  const TimesFileOptions& times = request.times_options;
  std::vector<std::string> names;
  for (const auto& [name, is_given] :
       {std::pair("origin_column", with_columns && !columns.origin_column.empty()),
        {"destination_column", with_columns && !columns.destination_column.empty()},
        {"time_column", with_columns && !columns.time_column.empty()},
        {"time_unit", with_columns && columns.unit},
        {"unreachable", !times.unreachable.empty()},
        {"lookup", !times.lookup.empty()},
        {"zeros", times.zeros_are_times},
        {"percentile", times.percentile.has_value()},
        {"buffer", times.allow_buffer},
        {"subset", times.zones_are_subset}}) {
    if (is_given) {
      names.emplace_back(name);
    }
  }
  return names;
}

void require_options_agree(const CityRequest& request, CityUse use) {
  const std::array sources{!request.times.empty(), !request.speeds.empty(),
                           !request.network.empty(), request.own_times.has_value()};
  if (std::ranges::count(sources, true) != 1) {
    refuse("Give exactly one source of travel times: `times`, `speed` or `network`.");
  }
  if (request.residents && request.speeds.empty() && request.network.empty()) {
    refuse(
        "`times` has no times between individuals, and its count already covers every resident. "
        "Drop `residents`, or use `speed` or `network`.");
  }
  if (request.residents && !request.zone_options.opportunities_column.empty()) {
    refuse(
        "`opportunities` are given by zone, and cannot be scattered with `residents`. Drop one.");
  }
  const LineFileOptions& rail = request.line_options;
  const bool has_lines = !request.lines.empty() || use.may_gain_lines;
  if (!has_lines && (!rail.stations.empty() || rail.wait != Duration() || rail.unit)) {
    refuse(
        "`stations`, `wait` and `line_time_unit` have no effect without a line. Add `line`, or "
        "drop them.");
  }
  if (request.two_way && !has_lines && request.network.empty()) {
    refuse("`two_way` is for the links of a network or a line, and there are none. Drop it.");
  }
}

Need need_for_places(const CityRequest& request, CityUse use) {
  if (request.residents || !request.speeds.empty() || request.attach == Attach::by_walking ||
      !request.line_options.stations.empty()) {
    return request.geometry.empty() ? Need::yes : Need::if_present;
  }
  if (!request.nodes.empty()) {
    return Need::if_present;
  }
  return use.draws_maps ? Need::if_sound : Need::no;
}

/// Passes on to each reader the options that several of them share.
CityRequest completed(CityRequest request, CityUse use) {
  require_options_agree(request, use);
  ZoneFileOptions& zones = request.zone_options;
  zones.needs_places = need_for_places(request, use);
  zones.needs_area = request.residents;
  zones.needs_population = use.needs_population || request.residents;
  zones.decimal_mark = request.columns.decimal_mark;
  zones.has_geometry_file = !request.geometry.empty();
  request.times_options.shared_with_other_files = use.may_gain_times;
  request.line_options.two_way = request.two_way;
  request.line_options.places = zones.places;
  request.line_options.decimal_mark = zones.decimal_mark;
  return request;
}

}  // namespace

City::City(const Context& context, CityRequest request, CityUse use)
    : request_(completed(std::move(request), use)),
      zones_(read_zones(context, request_.zones, request_.zone_options)) {
  if (!request_.geometry.empty()) {
    read_geometry(context, request_.geometry, request_.zone_options, zones_);
  }
  if (request_.residents) {
    residents_ =
        draw_residents(context, zones_.places, zones_.population, zones_.area_km2, request_.seed);
    note(context,
         fmt::format("Drew {} residents with seed {}.", residents_->zones.size(), request_.seed));
  }
  lines_ = read_rail(context, request_.lines, request_.line_options);
  street_ = open_times(context, request_);
  if (!use.may_gain_times) {
    require_options_used(street_.unused_options);
  }
  joined_ = join_lines(context, street_.times, places(), lines_);
}

void City::require_options_used(std::span<const std::string> unused_options) {
  if (!unused_options.empty()) {
    refuse("`{}` has no effect on any of the travel times that are given. Check it, or drop it.",
           unused_options.front());
  }
}

City::StreetTimes City::open_times(const Context& context, const CityRequest& request) const {
  if (!request.times.empty()) {
    TimesFileOptions options = request.times_options;
    options.columns = request.columns;
    TimesFile file = read_times(context, request.times, zones_, options);
    return {file.stored.times, file.stored, std::move(file.never_origins),
            std::move(file.unused_options), file.percentile};
  }
  StreetTimes street{.unused_options =
                         options_for_times(request, /*with_columns=*/request.network.empty())};
  if (request.own_times) {
    if (request.own_times->zones() != zones_.file_ids.size()) {
      refuse(
          "The travel times have {} zones, but {} has {}. Give times for each of its rows, in "
          "order.",
          request.own_times->zones(), zones_.file.string(), zones_.file_ids.size());
    }
    street.times = request.own_times->select(zones_.file_rows);
  } else if (request.network.empty()) {
    note(context, fmt::format("Times are straight-line distances at {} km/h.",
                              fmt::join(request.speeds, ", ")));
    street.times = speed_model(places(), request.speeds);
  } else {
    const NetworkFile file =
        read_network(context, request.network, zones_,
                     {.nodes = request.nodes,
                      .columns = request.columns,
                      .places = request.zone_options.places,
                      .two_way = request.two_way,
                      .shared_with_other_files = request.times_options.shared_with_other_files});
    std::ranges::copy(file.unused_options, std::back_inserter(street.unused_options));
    street.times = network_times(context, file.network,
                                 residents_ ? walk_to_network(context, file, residents_->places)
                                            : attach_zones(context, file, zones_, request.attach));
  }
  return street;
}

RailLines City::read_rail(const Context& context, std::span<const Input> files,
                          const LineFileOptions& options) const {
  if (files.empty()) {
    return {};
  }
  if (options.stations.empty()) {
    refuse("{} needs the places of its stations. Add `stations`.", files.front().string());
  }
  return read_lines(context, files, zones_, options);
}

std::vector<StationWalk> City::by_zone(std::vector<StationWalk> walks) const {
  for (StationWalk& walk : walks) {
    walk.zone = residents_ ? residents_->zones[walk.zone] : walk.zone;
  }
  return walks;
}

CityState City::base(const Context& context, Duration longest_budget) const {
  if (street_.stored) {
    check_cut_off(context, request_.times, *street_.stored, longest_budget,
                  request_.times_options.missing_is_unreachable);
  }
  return {.counted = {joined_.times, residents_ ? residents_->population : zones_.population},
          .population = zones_.population,
          .opportunities = zones_.opportunities,
          .lines = lines_,
          .station_walks = by_zone(joined_.walks)};
}

City City::with_columns(const Context& context, const std::string& group_column,
                        const std::string& opportunities_column,
                        bool blank_opportunities_are_zero) const {
  City city = *this;
  ZoneFileOptions& options = city.request_.zone_options;
  if (!group_column.empty()) {
    options.group_column = group_column;
  }
  if (!opportunities_column.empty()) {
    options.opportunities_column = opportunities_column;
    options.blank_opportunities_are_zero = blank_opportunities_are_zero;
  }
  require_options_agree(city.request_, {});
  Zones read = read_zones(context, request_.zones, options);
  if (read.ids != zones_.ids) {
    refuse("{} has other zones than when the city was opened. Open it again.",
           zones_.file.string());
  }
  city.zones_.groups = std::move(read.groups);
  city.zones_.opportunities = std::move(read.opportunities);
  city.zones_.opportunities_name = read.opportunities_name;
  return city;
}

TieOptions City::complete(TieOptions options) const {
  if (has_buffer()) {
    options.buffer_zones = street_.never_origins;
  }
  options.cities = zones_.cities.of;
  if (residents_ && !options.cities.empty()) {
    options.cities = pick(options.cities, residents_->zones);
  }
  options.city_count = zones_.cities.names.size();
  return options;
}

}  // namespace cityties::analysis
