// Builds each scenario from the base and what the scenario changes, with the guards that keep a
// difference between two files from passing for an effect of the plan.

#include <algorithm>
#include <utility>

#include "cityties/access.hpp"
#include "cityties/analysis/city.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "io/formats/source.hpp"

namespace cityties::analysis {

class City::ScenarioBuilder {
 public:
  ScenarioBuilder(const Context& context, const City& city, Duration longest_budget)
      : context_(context),
        city_(city),
        base_(city.request_),
        longest_budget_(longest_budget),
        unused_options_(city.street_.unused_options) {}

  CityState build(const ScenarioRequest& scenario) {
    const bool changes_people = !scenario.zones.empty() || !scenario.population_column.empty();
    const bool changes_times = !scenario.times.empty() || !scenario.time_column.empty();
    if (city_.residents_ && (changes_people || !scenario.times.empty())) {
      refuse(
          "With `residents` a scenario can only change lines, as other times and people are given "
          "by zone.");
    }
    Zones people = changes_people ? read_people(scenario)
                                  : Zones{.file = base_.zones,
                                          .population = city_.zones_.population,
                                          .opportunities = city_.zones_.opportunities};
    const StreetTimes street = changes_times ? read_street_times(scenario, people) : city_.street_;
    require_times_from_homes(scenario, street, people);

    Rail rail = read_rail(scenario);
    JoinedLines joined = changes_times || rail.differs
                             ? join_lines(context_, street.times, city_.places(), rail.lines)
                             : city_.joined_;
    rail.lines.links.resize(rail.new_links);
    return {.counted = {joined.times,
                        city_.residents_ ? city_.residents_->population : people.population},
            .population = std::move(people.population),
            .opportunities = std::move(people.opportunities),
            .lines = std::move(rail.lines),
            .station_walks = city_.by_zone(std::move(joined.walks))};
  }

  /// The options that have had no effect on the base's times, nor on any scenario's so far.
  [[nodiscard]] const std::vector<std::string>& unused_options() const { return unused_options_; }

 private:
  struct Rail {
    /// The links of the scenario's own files come first, even if the base has them too.
    RailLines lines;
    std::size_t new_links = 0;
    bool differs = false;
  };

  [[nodiscard]] Zones read_people(const ScenarioRequest& scenario) const {
    ZoneFileOptions options = base_.zone_options;
    if (!scenario.population_column.empty()) {
      options.population_column = scenario.population_column;
    }
    return read_changed_zones(context_, scenario.zones.empty() ? base_.zones : scenario.zones,
                              options, city_.zones_);
  }

  /// The base's request, with the scenario's file, column and unit in place of its own.
  [[nodiscard]] CityRequest request_for_times(const ScenarioRequest& scenario) const {
    CityRequest request = base_;
    request.times_options.shared_with_other_files = true;
    request.times_options.longest_budget = longest_budget_;
    // A scenario that names its column may mean to compare two percentiles.
    if (scenario.time_column.empty()) {
      request.times_options.base_percentile = city_.street_.percentile;
    }
    if (!scenario.times.empty()) {
      request.times = scenario.times;
    } else if (!base_.times.layer().empty() &&
               io::identify(base_.times).format == io::Format::hdf5) {
      request.times = base_.times.path();  // The scenario names another matrix of the file.
    }
    if (!scenario.time_column.empty()) {
      request.columns.time_column = scenario.time_column;
    }
    if (scenario.time_unit) {
      request.columns.unit = scenario.time_unit;
    }
    if (scenario.time_unit || (!base_.columns.unit && !scenario.times.empty())) {
      request.columns.unit_option = "scenario_time_unit";
    }
    return request;
  }

  StreetTimes read_street_times(const ScenarioRequest& scenario, const Zones& people) {
    const CityRequest request = request_for_times(scenario);
    StreetTimes street = city_.open_times(context_, request);
    const auto is_unused = [&](std::string_view option) {
      return std::ranges::count(street.unused_options, option) > 0;
    };
    if (is_unused("scenario_time_unit")) {
      refuse("{} says itself what unit it is in, and that is another. Drop `scenario_time_unit`.",
             request.times.string());
    }
    if (!scenario.time_column.empty() && is_unused("time_column")) {
      refuse("`time_column` has no effect on the times of the scenario '{}'. Drop it.",
             scenario.name);
    }
    std::erase_if(unused_options_, [&](const std::string& option) {
      const bool is_overridden = (option == "time_unit" && scenario.time_unit) ||
                                 (option == "time_column" && !scenario.time_column.empty());
      return !is_overridden && !is_unused(option);
    });
    if (street.stored) {
      // The checks pass over empty zones, so they must know of those that only the scenario fills.
      Zones inhabited = city_.zones_;
      std::ranges::transform(inhabited.population, people.population, inhabited.population.begin(),
                             std::ranges::max);
      if (city_.street_.stored) {
        require_own_times_alike(*city_.street_.stored, *street.stored, request.times, inhabited);
      }
      TimesFileOptions options = request.times_options;
      options.columns = request.columns;
      check_changed_times(context_, city_.street_.times, request.times, *street.stored, inhabited,
                          options);
    }
    return street;
  }

  /// A time that only one file leaves out would fall to 0 there, and pass for a gain or a loss.
  void require_own_times_alike(const StoredTimes& base, const StoredTimes& changed,
                               const Input& file, const Zones& inhabited) const {
    if (base.own_times_missing + changed.own_times_missing == 0) {
      return;
    }
    const std::vector<double> before = own_minutes(base.times);
    const std::vector<double> after = own_minutes(changed.times);
    for (std::size_t zone = 0; zone < before.size(); ++zone) {
      const bool base_lacks = base.own_times_missing > 0 && before[zone] == 0 && after[zone] > 0;
      const bool changed_lacks =
          changed.own_times_missing > 0 && after[zone] == 0 && before[zone] > 0;
      if ((base_lacks || changed_lacks) && inhabited.population[zone] > 0) {
        refuse(
            "{} has no time above 0 from '{}' to itself, but {} has. Give every zone's own time in "
            "both files, or in neither.",
            (base_lacks ? base_.times : file).string(), city_.zones_.ids[zone],
            (base_lacks ? file : base_.times).string());
      }
    }
  }

  void require_times_from_homes(const ScenarioRequest& scenario, const StreetTimes& street,
                                const Zones& people) const {
    if (city_.has_buffer()) {
      if (street.never_origins != city_.street_.never_origins) {
        refuse("{} has other origins than the base. Compute both from the same zones.",
               (scenario.times.empty() ? base_.times : scenario.times).string());
      }
      return;
    }
    for (const std::uint32_t zone : street.never_origins) {
      if (people.population[zone] > 0) {
        refuse("{}: people move into '{}', but no travel time starts from it. Compute its times.",
               people.file.string(), city_.zones_.ids[zone]);
      }
    }
  }

  [[nodiscard]] Rail read_rail(const ScenarioRequest& scenario) const {
    LineFileOptions options = base_.line_options;
    options.wait = scenario.wait.value_or(options.wait);
    if (!scenario.stations.empty()) {
      options.stations = scenario.stations;
    }
    // Links are numbered by their stations' rows, so other stations mean reading them again.
    const RailLines kept = !scenario.lines.empty() ? RailLines()
                           : scenario.stations.empty()
                               ? city_.lines_
                               : city_.read_rail(context_, base_.lines, options);
    options.two_way = scenario.two_way.value_or(options.two_way);
    options.unit = scenario.line_time_unit ? scenario.line_time_unit : options.unit;
    std::vector<Input> files = scenario.added_lines;
    files.insert(files.end(), scenario.lines.begin(), scenario.lines.end());
    if (files.empty() && (scenario.two_way.value_or(false) || scenario.line_time_unit)) {
      refuse(
          "The scenario '{}' has no line of its own for `two_way` or `line_time_unit`. To hold for "
          "the base's, put it before the first `scenario`.",
          scenario.name);
    }

    Rail rail{.lines = city_.read_rail(context_, files, options),
              .differs = !files.empty() || !scenario.stations.empty() || scenario.wait};
    rail.new_links = rail.lines.links.size();
    if (rail.new_links == 0) {
      rail.lines = kept;
    } else {
      rail.lines.links.insert(rail.lines.links.end(), kept.links.begin(), kept.links.end());
    }
    rail.lines.wait = options.wait;
    check_rail_options(scenario, rail.lines);
    return rail;
  }

  void check_rail_options(const ScenarioRequest& scenario, const RailLines& lines) const {
    if ((scenario.wait || !scenario.stations.empty()) && lines.links.empty()) {
      refuse("`{}` has no effect in the scenario '{}', which has no line. Drop it.",
             scenario.wait ? "wait" : "stations", scenario.name);
    }
    if (!city_.lines_.links.empty() && city_.lines_.wait == Duration() &&
        lines.wait != Duration()) {
      warn(context_,
           fmt::format("Trips by rail wait {} in the scenario '{}', but not at all in the base. If "
                       "they wait there too, give the base a `wait` of its own.",
                       format_duration(lines.wait), scenario.name));
    }
  }

  const Context& context_;
  const City& city_;
  const CityRequest& base_;
  Duration longest_budget_;
  std::vector<std::string> unused_options_;
};

std::vector<CityState> City::scenarios(const Context& context,
                                       std::span<const ScenarioRequest> requests,
                                       Duration longest_budget) const {
  ScenarioBuilder builder(context, *this, longest_budget);
  std::vector<CityState> states;
  for (const ScenarioRequest& request : requests) {
    states.push_back(builder.build(request));
  }
  require_options_used(builder.unused_options());
  return states;
}

}  // namespace cityties::analysis
