#include "cityties/speed_model.hpp"
#include "cli/options.hpp"

namespace cityties::cli {
namespace {

void add_zones(CLI::App& command, CityArguments& city) {
  start_group(command, "Zones");
  add_input(command, "--zones", city.zones,
            "A table, GIS layer or GeoTIFF with each zone's population")
      ->required();
  add_column(command, "--id-column", city.zone_options.id_column,
             "The zones' ids, or none to number them from 1");
  add_column(command, "--population-column", city.zone_options.population_column, "Their people");
  add_places(command, city.zone_options.places);
  add_count(command, "--coarsen", city.zone_options.coarsen,
            "Sums a raster's pixels in squares of this side");
  add_decimal_mark(command, city.columns.decimal_mark);
  CLI::Option* geometry =
      add_input(command, "--geometry", city.geometry,
                "The zones' polygons as a GIS layer, or a table of their places");
  add_column(command, "--geometry-id-column", city.zone_options.geometry_id_column,
             "Its ids, if they have another name there")
      ->needs(geometry);
  CLI::Option* residents = command.add_flag("--residents", city.residents,
                                            "Scatter the zones' people and take each on their own");
  add_column(command, "--area-column", city.zone_options.area_column,
             "The zones' square kilometres")
      ->needs(residents);
  add_count(command, "--seed", city.seed, "For random draws; 1 by default");
}

void add_sources(CLI::App& command, CityArguments& city) {
  start_group(command, "Travel times, from one of the first three");
  add_input(command, "--times", city.times,
            "A long table or a folder of them, a square CSV, .npy, OMX, or a router's JSON");
  add_parsed(command, "--speed", "SPEED",
             "40km/h; the paper's v0 to v3; or speeds for 1, 2, 4... km, such as 4,15,33",
             [&](std::string_view text) { city.speeds = parse_speeds(text); });
  CLI::Option* network =
      add_input(command, "--network", city.network, "A table of links and their times");
  command.add_flag("--two-way", city.two_way,
                   "Every link of the network and of any line runs both ways");

  PairColumnOptions& columns = city.columns;
  add_column(command, "--origin-column", columns.origin_column,
             "The ids that trips or links start from");
  add_column(command, "--destination-column", columns.destination_column, "The ids they go to");
  add_column(command, "--time-column,--matrix", columns.time_column,
             "Their times; for OMX a matrix, or a sum such as '(IVT+WAIT)/100'");
  add_parsed(command, "--time-unit", "s|min|h", "Needed unless the column's name gives it",
             [&](std::string_view text) { columns.unit = parse_time_unit(text); });

  start_group(command, "With --times");
  as_list(command.add_option("--unreachable", city.times_options.unreachable,
                             "Values that mean there is no way, such as -1 or 999999"))
      ->type_name("VALUE,...");
  add_column(command, "--lookup", city.times_options.lookup, "An OMX file's list of zones");
  add_choice(command, "--zeros", city.times_options.zeros_are_times, {{"instant", true}},
             "Many zeros between zones are times, and do not mean that there is no way");
  command.add_option("--percentile", city.times_options.percentile, "Which of Conveyal's to keep");
  add_choice(command, "--missing", city.times_options.missing_is_unreachable,
             {{"unreachable", true}},
             "Pairs with no time have no way, and were not cut off by the router");
  command.add_flag("--buffer", city.times_options.allow_buffer,
                   "Zones that are never an origin are people to reach, with no results");
  command.add_flag("--subset", city.times_options.zones_are_subset,
                   "The zones are only some of the matrix's ids, and the rest are passed over");

  start_group(command, "With --network");
  add_input(command, "--nodes", city.nodes,
            "The nodes' ids and coordinates, for zones that walk there")
      ->needs(network);
  add_choice(command, "--attach", city.attach,
             {{"auto", Attach::automatic}, {"id", Attach::by_id}, {"walk", Attach::by_walking}},
             "By default a zone is the node with its id, or else walks")
      ->needs(network);
}

void add_lines(CLI::App& command, CityArguments& city) {
  LineFileOptions& options = city.line_options;
  start_group(command, "Rail lines, on top of any source");
  add_inputs(command, "--line", city.lines, "Links between stations; may be repeated");
  add_input(command, "--stations", options.stations, "The stations' ids and coordinates");
  add_parsed(command, "--wait", "TIME", "Added once to each trip by rail; 0 by default",
             [&](std::string_view text) { options.wait = parse_duration(text); });
  add_parsed(command, "--line-time-unit", "s|min|h", "Needed unless the column's name gives it",
             [&](std::string_view text) { options.unit = parse_time_unit(text); });
}

}  // namespace

void add_places(CLI::App& command, PlaceOptions& places) {
  add_column(command, "--x-column", places.x_column, "Their longitude or easting");
  add_column(command, "--y-column", places.y_column, "Their latitude or northing");
  add_choice<std::optional<CoordinateUnit>>(command, "--coordinate-unit", places.unit,
                                            {{"m", CoordinateUnit::metres},
                                             {"km", CoordinateUnit::kilometres},
                                             {"ft", CoordinateUnit::feet},
                                             {"deg", CoordinateUnit::degrees}},
                                            "Of x and y; metres by default");
}

void add_city(CLI::App& command, CityArguments& city) {
  add_zones(command, city);
  add_sources(command, city);
  add_lines(command, city);
}

}  // namespace cityties::cli
