// The options that describe a city, and those that describe a change to it.

#include "cityties/speed_model.hpp"
#include "commands/definitions.hpp"
#include "core/refuse.hpp"

namespace cityties::commands {
namespace {

using analysis::CityRequest;
using analysis::ScenarioRequest;

constexpr const char* unit_help = "The unit of the lines' times, unless a column's name gives it";

void add_zones(OptionList& options, CityRequest& city) {
  ZoneFileOptions& zones = city.zone_options;
  options.start_group("Zones");
  options.input("zones", city.zones, "A table, GIS layer or GeoTIFF with each zone's population")
      .required();
  options.column("id_column", zones.id_column,
                 "The column of the zones' ids, or none to number them from 1");
  options.column("population_column", zones.population_column, "The column of the zones' people");
  add_coordinates(options, zones.places);
  options.count("coarsen", zones.coarsen, "Sums a raster's pixels in squares of this side");
  add_decimal_mark(options, city.columns.decimal_mark);
  options.input("geometry", city.geometry,
                "The zones' polygons as a GIS layer, or a table of their places");
  options
      .column("geometry_id_column", zones.geometry_id_column,
              "The geometry's column of ids, if it has another name")
      .needs("geometry");
  options.flag("residents", city.residents, "Scatter the zones' people and take each on their own");
  options.column("area_column", zones.area_column, "The column of the zones' square kilometres")
      .needs("residents");
  add_seed(options, city.seed);
}

void add_sources(OptionList& options, CityRequest& city) {
  options.start_group("Travel times, from one of the first three");
  options.input(
      "times", city.times,
      "A long table or a folder of them, a square table or array, OMX, or a router's JSON");
  options
      .add("speed", Kind::text,
           "40km/h; the paper's v0 to v3; or speeds for 1, 2, 4... km, such as 4,15,33",
           [&](const Value& value) { city.speeds = parse_speeds(text_of(value)); })
      .shown_as("SPEED")
      .in_parts(',');
  options.input("network", city.network, "A table of links and their times");
  options.flag(
      "two_way", city.two_way,
      "Links of the network and of any line run both ways, unless a column says otherwise");
  for (const char* name : {"zones", "times", "speed", "network"}) {
    options.find(name)->mark = ScenarioMark::returns_to_base;
  }

  PairColumnOptions& columns = city.columns;
  options.column("origin_column", columns.origin_column, "The ids that trips or links start from");
  options.column("destination_column", columns.destination_column, "The ids that they go to");
  options
      .column("time_column", columns.time_column,
              "The column of times; for OMX a matrix, or a sum such as '(IVT+WAIT)/100'")
      .alias = "matrix";
  options.time_unit("time_unit", columns.unit,
                    "The unit of the times, unless the column's name gives it");

  TimesFileOptions& times = city.times_options;
  options.start_group("With `times`");
  options.numbers("unreachable", times.unreachable,
                  "Values that mean there is no way, such as -1 or 999999");
  options.column("lookup", times.lookup, "An OMX file's list of zones");
  options.choice("zeros", times.zeros_are_times, {{"instant", true}},
                 "Many zeros between zones are times, and do not mean that there is no way");
  options.number("percentile", times.percentile,
                 "Which of the percentiles in Conveyal's table to keep");
  options.choice("missing", times.missing_is_unreachable, {{"unreachable", true}},
                 "Pairs with no time have no way, and were not cut off by the router");
  options.flag("buffer", times.allow_buffer,
               "Zones that are never an origin are people to reach, with no results");
  options.flag("subset", times.zones_are_subset,
               "The zones are only some of the matrix's ids, and the rest are passed over");

  options.start_group("With `network`");
  options.input("nodes", city.nodes, "The nodes' ids and coordinates, for zones that walk there")
      .needs("network");
  options
      .choice("attach", city.attach,
              {{"auto", Attach::automatic}, {"id", Attach::by_id}, {"walk", Attach::by_walking}},
              "With auto, a zone is the node with its id, or else walks to one")
      .needs("network");
}

void add_lines(OptionList& options, CityRequest& city) {
  options.start_group("Rail lines, on top of any source");
  options.inputs("line", city.lines, "Links between stations");
  options.input("stations", city.line_options.stations, "The stations' ids and coordinates");
  options.duration("wait", city.line_options.wait, "Added once to each trip by rail; 0 by default");
  options.time_unit("line_time_unit", city.line_options.unit, unit_help);
}

/// Declares options whose values go to the latest scenario.
class ScenarioOptions {
 public:
  ScenarioOptions(OptionList& options, std::vector<ScenarioRequest>& scenarios)
      : options_(options), scenarios_(scenarios) {}

  /// If the base has an option of that name already, it gains this second meaning.
  Option& add(const char* name, Kind kind, const char* help,
              void (*take)(ScenarioRequest&, const Value&)) {
    Option* shared = options_.find(name);
    Option& option = shared != nullptr ? *shared : options_.add(name, kind, help, nullptr);
    option.take_for_scenario = [&scenarios = scenarios_, take](const Value& value) {
      take(scenarios.empty() ? scenarios.emplace_back() : scenarios.back(), value);
    };
    return option;
  }

 private:
  OptionList& options_;
  std::vector<ScenarioRequest>& scenarios_;
};

}  // namespace

CityRequest& add_city(Job& job) {
  auto& city = job.make<CityRequest>();
  if (!job.city) {
    add_zones(job.options, city);
    add_sources(job.options, city);
    add_lines(job.options, city);
  }
  return city;
}

void add_city_column(Job& job, CityRequest& city) {
  if (!job.city) {
    job.options.column("city_column", city.zone_options.city_column,
                       "Counts each city of this column apart; rows with none are skipped");
  }
}

void add_scenarios(Job& job, std::vector<ScenarioRequest>& scenarios) {
  job.options.start_group("Scenarios");
  const auto start = [&scenarios](const Value& name) {
    if (!scenarios.empty() && scenarios.back().name.empty()) {
      refuse("Put it before the options that make up its scenario.");
    }
    scenarios.push_back({.name = text_of(name)});
  };
  job.options
      .add("scenario", Kind::text,
           "Starts a scenario. Any `wait`, `line`, `matrix` or `population_column` after it is its "
           "own",
           start)
      .shown_as("NAME")
      .repeated()
      .mark = ScenarioMark::starts_one;

  using Own = ScenarioRequest;
  ScenarioOptions options(job.options, scenarios);
  options
      .add("add_line", Kind::input, "Links to add to the base's lines",
           [](Own& own, const Value& value) { own.added_lines.push_back(input_of(value)); })
      .repeated();
  options.add("scenario_times", Kind::input,
              "Travel times in place of the base's; skims.omx:PM picks a matrix",
              [](Own& own, const Value& value) { own.times = input_of(value); });
  options
      .add("scenario_time_unit", Kind::text, "The unit of those times, if it is not the base's",
           [](Own& own, const Value& value) { own.time_unit = parse_time_unit(text_of(value)); })
      .shown_as("s|min|h");
  options.add("scenario_zones", Kind::input, "The same zones with other populations",
              [](Own& own, const Value& value) { own.zones = input_of(value); });

  options
      .add("line", Kind::input, "Lines in place of the base's",
           [](Own& own, const Value& value) { own.lines.push_back(input_of(value)); })
      .repeated();
  options.add("stations", Kind::input, "Stations in place of the base's",
              [](Own& own, const Value& value) { own.stations = input_of(value); });
  options.add("wait", Kind::duration, "The wait for each trip by rail, in place of the base's",
              [](Own& own, const Value& value) { own.wait = parse_duration(text_of(value)); });
  options.add("line_time_unit", Kind::text, unit_help, [](Own& own, const Value& value) {
    own.line_time_unit = parse_time_unit(text_of(value));
  });
  options.add("two_way", Kind::flag, "The links of the scenario's own lines run both ways",
              [](Own& own, const Value& value) { own.two_way = flag_of(value); });
  options
      .add("time_column", Kind::text, "Another column of times, or another OMX matrix",
           [](Own& own, const Value& value) { own.time_column = text_of(value); })
      .alias = "matrix";
  options.add("population_column", Kind::text, "Another column of the zones' people",
              [](Own& own, const Value& value) { own.population_column = text_of(value); });
}

}  // namespace cityties::commands
