#include <numeric>

#include "analysis/demo_city.hpp"
#include "cityties/analysis/ties.hpp"
#include "io/output/csv_writer.hpp"
#include "io/output/geojson_writer.hpp"

namespace cityties::analysis {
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

Demo write_demo(const Context& context, const std::filesystem::path& folder) {
  using namespace std::chrono_literals;
  write_inputs(context, folder);
  Demo demo{.city = {.zones = folder / "zones.csv",
                     .geometry = folder / "zones.geojson",
                     .network = folder / "streets.csv",
                     .lines = {folder / "metro.csv"},
                     .line_options = {.stations = folder / "stations.csv", .wait = 4min}},
            .comparison = {
                .budgets = {45min, 30min, 1h},
                .curve = parse_duration_range("5min:2h:1min"),
                .scenarios = {{.name = "River Line", .added_lines = {folder / "river_line.csv"}}},
                .prior = BudgetPrior{30min, 1h},
                .options = {.by = "district", .opportunities = "jobs"}}};
  const CityRequest& city = demo.city;
  for (const Input& file : {city.zones, city.geometry, city.network, city.line_options.stations,
                            city.lines[0], demo.comparison.scenarios[0].added_lines[0]}) {
    demo.files.push_back(file.path());
  }
  return demo;
}

}  // namespace cityties::analysis
