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

/// Checks that the options go together, and passes on those that several readers share.
CityArguments completed(CityArguments arguments, Duration longest_budget) {
  const int sources = (arguments.times.empty() ? 0 : 1) + (arguments.speeds.empty() ? 0 : 1) +
                      (arguments.network.empty() ? 0 : 1);
  if (sources != 1) {
    refuse("Give exactly one source of travel times: --times, --speed or --network.");
  }
  if (arguments.residents && !arguments.times.empty()) {
    refuse(
        "--times has no times between individuals, and its count already covers every resident. "
        "Drop --residents, or use --speed or --network.");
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
  arguments.times_options.longest_budget =
      arguments.missing_is_unreachable ? Duration() : longest_budget;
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
    TimesFile file = read_stored_times(arguments_.times);
    stored_ = file.stored;
    without_lines_ = file.stored.times;
    never_origins_ = std::move(file.never_origins);
  }
}

TimesFile City::read_stored_times(const Input& file) const {
  return read_times(context_, file, zones_, arguments_.times_options);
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

TravelTimes City::compute_times() const {
  if (arguments_.network.empty()) {
    note(context_, fmt::format("Times are straight-line distances at {} km/h.",
                               fmt::join(arguments_.speeds, ", ")));
    return speed_model(places(), arguments_.speeds);
  }
  const NetworkFile file = read_network(context_, arguments_.network, zones_,
                                        {.nodes = arguments_.nodes,
                                         .columns = arguments_.columns,
                                         .places = arguments_.zone_options.places});
  return network_times(context_, file.network,
                       residents_ ? walk_to_network(context_, file, residents_->places)
                                  : attach_zones(context_, file, zones_, arguments_.attach));
}

RailLines City::read_rail(std::span<const Input> files) const {
  if (files.empty()) {
    return {};
  }
  if (arguments_.line_options.stations.empty()) {
    refuse("{} needs the places of its stations. Add --stations.", files.front().string());
  }
  return read_lines(context_, files, zones_, arguments_.line_options);
}

Case City::base() const {
  return {.times = add_lines(context_, without_lines_, places(), lines_),
          .population = residents_ ? residents_->population : zones_.population};
}

City::Scenario City::scenario(const ScenarioArguments& arguments) const {
  if (residents_ && !(arguments.times.empty() && arguments.zones.empty())) {
    refuse(
        "With --residents a scenario can only add lines, as other times and people are given by "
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
    TimesFile file = read_stored_times(arguments.times);
    if (stored_) {
      require_own_times_alike(*stored_, file.stored, arguments.times);
    }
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
  return {.changed = {.times = add_lines(context_, times, places(), all),
                      .population = residents_ ? residents_->population : zones.population},
          .zones = std::move(zones),
          .added_lines = added};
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
