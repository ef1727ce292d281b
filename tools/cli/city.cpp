#include "cli/city.hpp"

#include <fmt/ranges.h>

#include <utility>

#include "cityties/access.hpp"
#include "cityties/lines.hpp"
#include "cityties/network.hpp"
#include "cityties/speed_model.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"

namespace cityties::cli {
namespace {

/// The options that were given for a matrix of times. Those for its columns serve a network too.
std::vector<std::string> options_for_times(const CityArguments& arguments, bool with_columns) {
  const PairColumnOptions& columns = arguments.columns;
  const TimesFileOptions& times = arguments.times_options;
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

/// Checks that the options go together, and passes on those that several readers share.
CityArguments completed(CityArguments arguments, Duration longest_budget) {
  const int sources = (arguments.times.empty() ? 0 : 1) + (arguments.speeds.empty() ? 0 : 1) +
                      (arguments.network.empty() ? 0 : 1);
  if (sources != 1) {
    refuse("Give exactly one source of travel times: `times`, `speed` or `network`.");
  }
  if (arguments.residents && !arguments.times.empty()) {
    refuse(
        "`times` has no times between individuals, and its count already covers every resident. "
        "Drop `residents`, or use `speed` or `network`.");
  }
  const LineFileOptions& rail = arguments.line_options;
  const bool has_lines = !arguments.lines.empty() || arguments.has_scenario_lines;
  if (!has_lines && (!rail.stations.empty() || rail.wait != Duration() || rail.unit)) {
    refuse(
        "`stations`, `wait` and `line_time_unit` have no effect without a line. Add `line`, or "
        "drop them.");
  }
  if (arguments.two_way && !has_lines && arguments.network.empty()) {
    refuse("`two_way` is for the links of a network or a line, and there are none. Drop it.");
  }
  ZoneFileOptions& zones = arguments.zone_options;
  if (arguments.residents || !arguments.speeds.empty() || arguments.attach == Attach::by_walking ||
      !arguments.line_options.stations.empty()) {
    zones.needs_places = arguments.geometry.empty() ? Need::yes : Need::if_present;
  } else if (!arguments.nodes.empty()) {
    zones.needs_places = Need::if_present;
  }
  zones.needs_area = arguments.residents;
  zones.needs_population = zones.needs_population || arguments.residents;
  zones.decimal_mark = arguments.columns.decimal_mark;
  arguments.times_options.columns = arguments.columns;
  zones.has_geometry_file = !arguments.geometry.empty();
  arguments.times_options.longest_budget = longest_budget;
  arguments.times_options.shared_with_other_files = arguments.has_scenario_times;
  arguments.line_options.two_way = arguments.two_way;
  arguments.line_options.places = zones.places;
  arguments.line_options.decimal_mark = zones.decimal_mark;
  return arguments;
}

}  // namespace

City::City(const Context& context, CityArguments arguments, Duration longest_budget)
    : context_(context),
      arguments_(completed(std::move(arguments), longest_budget)),
      zones_(read_zones(context, arguments_.zones, arguments_.zone_options)) {
  if (!arguments_.geometry.empty()) {
    read_geometry(context, arguments_.geometry, arguments_.zone_options, zones_);
  }
  if (arguments_.residents) {
    residents_ =
        draw_residents(context, zones_.places, zones_.population, zones_.area_km2, arguments_.seed);
    note(context,
         fmt::format("Drew {} residents with seed {}.", residents_->zones.size(), arguments_.seed));
  }
  lines_ = read_rail(arguments_.lines);
  if (arguments_.times.empty()) {
    without_lines_ = compute_times();
  } else {
    TimesFile file = read_times(context, arguments_.times, zones_, arguments_.times_options);
    without_lines_ = file.stored.times;
    stored_ = std::move(file.stored);
    never_origins_ = std::move(file.never_origins);
    unused_options_ = std::move(file.unused_options);
  }
  if (!arguments_.has_scenario_times) {
    require_options_used();
  }
  joined_ = join_lines(context, without_lines_, places(), lines_);
}

void City::require_options_used() const {
  if (!unused_options_.empty()) {
    refuse("`{}` has no effect on any of the travel times that are given. Check it, or drop it.",
           unused_options_.front());
  }
}

TimesFile City::read_scenario_times(const ScenarioArguments& scenario) {
  TimesFileOptions options = arguments_.times_options;
  if (scenario.time_unit) {
    options.columns.unit = scenario.time_unit;
    options.columns.unit_option = "scenario_time_unit";
  }
  TimesFile file = read_times(context_, scenario.times, zones_, options);
  std::vector<std::string>& unused = file.unused_options;
  if (scenario.time_unit && std::ranges::count(unused, options.columns.unit_option) > 0) {
    refuse("{} says itself what unit it is in, and that is another. Drop `scenario_time_unit`.",
           scenario.times.string());
  }
  if (scenario.time_unit) {
    unused.emplace_back("time_unit");
  }
  std::erase_if(unused_options_,
                [&](const auto& name) { return std::ranges::count(unused, name) == 0; });
  if (stored_) {
    require_own_times_alike(*stored_, file.stored, scenario.times);
  }
  check_changed_times(context_, without_lines_, scenario.times, file.stored, zones_, options);
  return file;
}

/// A time that only one file leaves out would fall to 0 there, and pass for a gain or a loss.
void City::require_own_times_alike(const StoredTimes& base, const StoredTimes& changed,
                                   const Input& file) const {
  if (base.own_times_missing + changed.own_times_missing == 0) {
    return;
  }
  const std::vector<double> before = own_minutes(base.times);
  const std::vector<double> after = own_minutes(changed.times);
  for (std::size_t zone = 0; zone < before.size(); ++zone) {
    const bool base_lacks = base.own_times_missing > 0 && before[zone] == 0 && after[zone] > 0;
    const bool changed_lacks =
        changed.own_times_missing > 0 && after[zone] == 0 && before[zone] > 0;
    if ((base_lacks || changed_lacks) && zones_.population[zone] > 0) {
      refuse(
          "{} has no time above 0 from '{}' to itself, but {} has. Give every zone's own time in "
          "both files, or in neither.",
          (base_lacks ? arguments_.times : file).string(), zones_.ids[zone],
          (base_lacks ? file : arguments_.times).string());
    }
  }
}

TravelTimes City::compute_times() {
  unused_options_ = options_for_times(arguments_, /*with_columns=*/arguments_.network.empty());
  if (arguments_.network.empty()) {
    note(context_, fmt::format("Times are straight-line distances at {} km/h.",
                               fmt::join(arguments_.speeds, ", ")));
    return speed_model(places(), arguments_.speeds);
  }
  const NetworkFile file = read_network(context_, arguments_.network, zones_,
                                        {.nodes = arguments_.nodes,
                                         .columns = arguments_.columns,
                                         .places = arguments_.zone_options.places,
                                         .two_way = arguments_.two_way,
                                         .shared_with_other_files = arguments_.has_scenario_times});
  std::ranges::copy(file.unused_options, std::back_inserter(unused_options_));
  return network_times(context_, file.network,
                       residents_ ? walk_to_network(context_, file, residents_->places)
                                  : attach_zones(context_, file, zones_, arguments_.attach));
}

RailLines City::read_rail(std::span<const Input> files) const {
  if (files.empty()) {
    return {};
  }
  if (arguments_.line_options.stations.empty()) {
    refuse("{} needs the places of its stations. Add `stations`.", files.front().string());
  }
  return read_lines(context_, files, zones_, arguments_.line_options);
}

std::vector<StationWalk> City::by_zone(std::vector<StationWalk> walks) const {
  for (StationWalk& walk : walks) {
    walk.zone = residents_ ? residents_->zones[walk.zone] : walk.zone;
  }
  return walks;
}

Case City::base() const {
  return {.times = joined_.times,
          .population = residents_ ? residents_->population : zones_.population};
}

City::Scenario City::scenario(const ScenarioArguments& arguments) {
  if (residents_ && !(arguments.times.empty() && arguments.zones.empty())) {
    refuse(
        "With `residents` a scenario can only add lines, as other times and people are given by "
        "zone.");
  }
  Zones zones{
      .file = zones_.file, .population = zones_.population, .opportunities = zones_.opportunities};
  if (!arguments.zones.empty()) {
    zones = read_changed_zones(context_, arguments.zones, arguments_.zone_options, zones_);
  }
  TravelTimes times = without_lines_;
  std::vector<std::uint32_t> never_origins = never_origins_;
  if (!arguments.times.empty()) {
    TimesFile file = read_scenario_times(arguments);
    times = file.stored.times;
    never_origins = std::move(file.never_origins);
  }
  if (arguments_.times_options.allow_buffer && never_origins != never_origins_) {
    refuse("{} has other origins than the base. Compute both from the same zones.",
           arguments.times.string());
  }
  for (const std::uint32_t zone : never_origins) {
    if (zones.population[zone] > 0 && !arguments_.times_options.allow_buffer) {
      refuse("{}: people move into '{}', but no travel time starts from it. Compute its times.",
             arguments.zones.string(), zones_.ids[zone]);
    }
  }
  const RailLines added = read_rail(arguments.lines);
  RailLines all = added.links.empty() ? lines_ : added;
  if (!added.links.empty()) {
    all.links.insert(all.links.end(), lines_.links.begin(), lines_.links.end());
  }
  const bool keeps_times = arguments.times.empty() && added.links.empty();
  JoinedLines joined = keeps_times ? joined_ : join_lines(context_, times, places(), all);
  return {.changed = {.times = joined.times,
                      .population = residents_ ? residents_->population : zones.population},
          .zones = std::move(zones),
          .added_lines = added,
          .station_walks = by_zone(std::move(joined.walks))};
}

TieOptions City::complete(TieOptions options) const {
  if (arguments_.times_options.allow_buffer) {
    options.buffer_zones = never_origins_;
  }
  options.cities = zones_.cities.of;
  if (residents_ && !options.cities.empty()) {
    options.cities = pick(options.cities, residents_->zones);
  }
  options.city_count = zones_.cities.names.size();
  return options;
}

}  // namespace cityties::cli
