// The demo writes its city as the files that a user would bring, and then runs `compare` on them.

#include <array>
#include <numeric>

#include "cli/commands.hpp"
#include "cli/demo_city.hpp"
#include "cli/run.hpp"
#include "io/output/csv_writer.hpp"
#include "io/output/geojson_writer.hpp"

namespace cityties::cli {
namespace {

void write_inputs(const Context& context, const std::filesystem::path& path) {
  const DemoCity city = generate_demo_city();
  io::OutputFolder folder(path, {}, {});
  io::write_csv(context, folder.create("zones.csv"), city.zone_table);
  io::write_csv(context, folder.create("streets.csv"), city.streets);
  io::write_csv(context, folder.create("stations.csv"), city.stations);
  io::write_csv(context, folder.create("metro.csv"), city.metro);
  io::write_csv(context, folder.create("river_line.csv"), city.new_line);
  std::vector<std::uint32_t> all(city.zones.ids.size());
  std::iota(all.begin(), all.end(), 0);
  io::write_geojson(context, folder.create("zones.geojson"), city.zones, all,
                    {{{"id", city.zones.ids}}});
  folder.require_nothing_lost();
  folder.commit();
}

}  // namespace

void run_command(const CommonArguments& given, DemoArguments /*arguments*/) {
  using namespace std::chrono_literals;
  CommonArguments common = given;
  if (common.output.empty()) {
    common.output = "out/demo";
  }
  const std::filesystem::path inputs = common.output / "demo-city";
  CompareArguments arguments;
  CityArguments& city = arguments.city;
  city.zones = inputs / "zones.csv";
  city.zone_options.group_column = "district";
  city.zone_options.opportunities_column = "jobs";
  city.geometry = inputs / "zones.geojson";
  city.network = inputs / "streets.csv";
  city.lines = {inputs / "metro.csv"};
  city.line_options = {.stations = inputs / "stations.csv", .wait = 4min};
  arguments.options = {.budgets = {45min, 30min, 1h},
                       .curve = parse_duration_range("5min:2h:1min")};
  arguments.prior = BudgetPrior{30min, 1h};
  arguments.scenarios = {{.name = "River Line", .lines = {inputs / "river_line.csv"}}};

  Run run(common, "demo", arguments.inputs());
  if (run.leads()) {
    write_inputs(run.context(), inputs);
    run.work_alone();
    run_comparison(run, arguments);
  }
}

}  // namespace cityties::cli
