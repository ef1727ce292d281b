#include <limits>

#include "commands/definitions.hpp"
#include "core/doubts.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"

namespace cityties::commands {

void add_output(Job& job) {
  job.options.path("output", job.output.folder,
                   "A folder for report.html, summary.json and the tables");
  job.options.choice("tables", job.output.tables,
                     {{"csv", report::TableFormat::csv}, {"parquet", report::TableFormat::parquet}},
                     "The format of the tables in that folder");
}

void add_running(Job& job) {
  OptionList& options = job.options;
  Context& context = job.context;
  options.start_group("Running");
  options.choice("device", context.device,
                 {{"auto", Device::automatic}, {"cpu", Device::cpu}, {"gpu", Device::gpu}},
                 "Where to run; auto uses a GPU where that is faster");
  options.add("threads", Kind::count, "CPU threads; all cores by default", [&](const Value& value) {
    context.threads =
        static_cast<int>(std::min<std::uint64_t>(count_of(value), std::numeric_limits<int>::max()));
  });
  options
      .add("memory", Kind::text, "The most host memory to use, such as 8GB",
           [&](const Value& value) { context.memory_bytes = parse_bytes(text_of(value)); })
      .shown_as("SIZE");
  options.flag("verify", context.verify, "Repeat the job on the CPU and compare");
  options
      .among("accept",
             collect<std::string>(doubt_names, [](auto doubt) { return std::string(doubt.first); }),
             "Runs input that was refused as a likely mistake of this kind",
             [&](std::size_t chosen) { context.accepted.push_back(doubt_names[chosen].second); })
      .repeated(Repeats::with_commas);
}

void add_seed(OptionList& options, std::uint64_t& seed) {
  options.count("seed", seed, "For random draws");
}

void add_decimal_mark(OptionList& options, DecimalMark& mark) {
  options.choice("decimal", mark, {{"point", DecimalMark::point}, {"comma", DecimalMark::comma}},
                 "The decimal mark, where the files leave it in doubt");
}

void add_coordinates(OptionList& options, PlaceOptions& places) {
  options.column("x_column", places.x_column, "The column of longitudes or eastings");
  options.column("y_column", places.y_column, "The column of latitudes or northings");
  options.choice("coordinate_unit", places.unit,
                 {{"m", CoordinateUnit::metres},
                  {"km", CoordinateUnit::kilometres},
                  {"ft", CoordinateUnit::feet},
                  {"deg", CoordinateUnit::degrees}},
                 "The unit of x and y; metres by default");
}

}  // namespace cityties::commands
