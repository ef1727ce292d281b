#include "cli/city.hpp"
#include "cli/commands.hpp"
#include "cli/run.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/text.hpp"
#include "io/output/csv_writer.hpp"
#include "io/output/npy_writer.hpp"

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

void run_command(const CommonArguments& common, MatrixArguments arguments) {
  const std::string extension = lowercase(common.output.extension().string());
  const bool is_captured = common.capture != nullptr && common.output.empty();
  if (!is_captured && extension != ".npy" && extension != ".csv") {
    refuse("-o '{}' does not say what to write. End it in .npy or .csv.", common.output.string());
  }
  Run run(common, "matrix", arguments.inputs());
  if (!run.leads()) {
    return;  // one file is written no faster by several processes
  }
  io::OutputFile* file = is_captured ? nullptr : &run.claim_file();

  const MatrixOptions& options = arguments.options;
  arguments.city.zone_options.needs_population = options.kind != MatrixKind::times;
  const bool has_budget = options.budget != max_duration;
  const City city(run.context(), arguments.city, has_budget ? options.budget : Duration());
  const Case base = city.base();

  const std::size_t zones = base.times.zones();
  const std::optional<Residents>& residents = city.residents();
  const std::vector<std::string> ids =
      residents ? resident_ids(city.zones(), *residents) : city.zones().ids;
  MatrixSink sink;
  if (is_captured) {
    require_memory(run.context(), 8.0 * zones * zones, "The matrix");
    std::vector<double>& matrix = common.capture->matrix;
    matrix.reserve(zones * zones);
    sink = [&](std::size_t /*first_row*/, std::span<const double> rows) {
      matrix.insert(matrix.end(), rows.begin(), rows.end());
    };
  } else {
    sink = extension == ".npy" ? io::start_npy_matrix(*file, zones)
                               : io::start_csv_matrix(run.context(), *file, ids);
  }
  const Device device = compute_matrix(run.context(), base.times, base.population, options, sink);
  run.finish({{"device", name_of(device)}, {"zones", zones}},
             fmt::format("{0} by {0} entries, with origins as rows\n", zones));
}

}  // namespace cityties::cli
