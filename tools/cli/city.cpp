#include "cli/city.hpp"

#include <utility>

#include "cityties/network.hpp"
#include "cityties/speed_model.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "travel/selection.hpp"

namespace cityties::cli {
namespace {

void check_source(const CityArguments& arguments) {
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
}

Zones load_zones(const Context& context, const CityArguments& arguments) {
  ZoneFileOptions options = arguments.zone_options;
  options.decimal_mark = arguments.columns.decimal_mark;
  if (arguments.residents || !arguments.speeds.empty() || arguments.attach == Attach::by_walking) {
    options.needs_places = Need::yes;
  } else if (!arguments.nodes.empty()) {
    options.needs_places = Need::if_present;
  }
  options.needs_area = arguments.residents;
  options.needs_population = options.needs_population || arguments.residents;
  return read_zones(context, arguments.zones, options);
}

TravelTimes load_network(const Context& context, const CityArguments& arguments, const Zones& zones,
                         const std::optional<Residents>& residents) {
  const NetworkFile file = read_network(context, arguments.network, zones,
                                        {.nodes = arguments.nodes,
                                         .columns = arguments.columns,
                                         .places = arguments.zone_options.places});
  return network_times(context, file.network,
                       residents ? walk_to_network(context, file, residents->places)
                                 : attach_zones(context, file, zones, arguments.attach));
}

}  // namespace

std::vector<std::filesystem::path> CityArguments::files() const {
  std::vector<std::filesystem::path> files{zones, times, network, nodes};
  std::erase(files, std::filesystem::path());
  return files;
}

TieOptions City::complete(TieOptions options) const {
  options.buffer_zones = buffer_zones;
  options.cities = zones.cities.of;
  if (residents && !options.cities.empty()) {
    options.cities = pick(options.cities, residents->zones);
  }
  options.city_count = zones.cities.names.size();
  return options;
}

City load_city(const Context& context, CityArguments arguments, Duration longest_budget) {
  check_source(arguments);
  Zones zones = load_zones(context, arguments);
  if (!arguments.times.empty()) {
    TimesFileOptions& options = arguments.times_options;
    options.columns = arguments.columns;
    options.longest_budget = arguments.missing_is_unreachable ? Duration() : longest_budget;
    TimesFile file = read_times(context, arguments.times, zones, options);
    return {.zones = std::move(zones),
            .residents = {},
            .times = file.stored.times,
            .buffer_zones = std::move(file.buffer_zones)};
  }

  std::optional<Residents> residents;
  if (arguments.residents) {
    residents =
        draw_residents(context, zones.places, zones.population, zones.area_km2, arguments.seed);
    note(context,
         fmt::format("Drew {} residents with seed {}.", residents->zones.size(), arguments.seed));
  }
  const TravelTimes times =
      arguments.network.empty()
          ? speed_model(residents ? residents->places : zones.places, arguments.speeds)
          : load_network(context, arguments, zones, residents);
  return {.zones = std::move(zones), .residents = std::move(residents), .times = times};
}

}  // namespace cityties::cli
