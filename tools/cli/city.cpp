#include "cli/city.hpp"

#include <utility>

namespace cityties::cli {

std::vector<std::filesystem::path> CityArguments::files() const {
  return {zones, times};
}

City load_city(const Context& context, CityArguments arguments, Duration longest_budget) {
  arguments.zone_options.decimal_mark = arguments.decimal_mark;
  arguments.times_options.decimal_mark = arguments.decimal_mark;
  if (!arguments.missing_is_unreachable) {
    arguments.times_options.longest_budget = longest_budget;
  }
  Zones zones = read_zones(context, arguments.zones, arguments.zone_options);
  TimesFile times = read_times(context, arguments.times, zones, arguments.times_options);
  return {.zones = std::move(zones),
          .times = times.stored.times,
          .buffer_zones = std::move(times.buffer_zones)};
}

}  // namespace cityties::cli
