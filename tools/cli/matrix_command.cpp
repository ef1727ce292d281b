#include "cli/city.hpp"
#include "cli/commands.hpp"
#include "cli/run.hpp"
#include "core/refuse.hpp"
#include "core/text.hpp"
#include "io/tie_tables.hpp"

namespace cityties::cli {
namespace {

/// "zone:1", "zone:2" and so on.
std::vector<std::string> resident_ids(const Zones& zones, const Residents& residents) {
  std::vector<std::string> ids;
  std::vector<std::size_t> named(zones.ids.size());
  for (const std::uint32_t zone : residents.zones) {
    ids.push_back(fmt::format("{}:{}", zones.ids[zone], ++named[zone]));
  }
  return ids;
}

}  // namespace

void run_command(const CommonArguments& common, const MatrixArguments& arguments) {
  const std::string extension = lowercase(common.output.extension().string());
  if (extension != ".npy" && extension != ".csv") {
    refuse("-o {} does not say what to write. End it in .npy or .csv.", common.output.string());
  }
  Run run(common, "matrix", arguments.city.files());
  if (!run.leads()) {
    return;  // one file is written no faster by several processes
  }
  io::OutputFile& file = run.claim_file();

  const MatrixOptions& options = arguments.options;
  CityArguments city_arguments = arguments.city;
  city_arguments.zone_options.needs_population = options.kind != MatrixKind::times;
  const bool has_budget = options.budget != max_duration;
  const City city =
      load_city(run.context(), city_arguments, has_budget ? options.budget : Duration());

  const std::size_t zones = city.times.zones();
  const std::vector<std::string> ids =
      city.residents ? resident_ids(city.zones, *city.residents) : city.zones.ids;
  const MatrixSink sink = extension == ".npy" ? io::start_npy_matrix(file, zones)
                                              : io::start_csv_matrix(run.context(), file, ids);
  const Device device = compute_matrix(run.context(), city.times, city.population(), options, sink);
  run.finish({{"device", name_of(device)}, {"zones", zones}},
             fmt::format("{0} by {0} entries, with origins as rows\n", zones));
}

}  // namespace cityties::cli
