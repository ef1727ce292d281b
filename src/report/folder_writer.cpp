#include "report/folder_writer.hpp"

#include <array>
#include <utility>

#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/formats/gis.hpp"
#include "io/output/csv_writer.hpp"
#include "io/output/geojson_writer.hpp"
#include "io/output/parquet_writer.hpp"
#include "report/contents.hpp"

namespace cityties::report {
namespace {

std::string table_file(const std::string& name, TableFormat format) {
  return name + (format == TableFormat::csv ? ".csv" : ".parquet");
}

std::string map_file(MapFormat format) {
  return format == MapFormat::geojson ? "zones.geojson" : "zones.gpkg";
}

io::ResultFolder claim(const Output& output, const FolderFiles& files,
                       const std::vector<std::filesystem::path>& inputs) {
  std::vector<std::string> written{"report.html"};
  std::vector<std::string> only_removed;
  for (const TableFormat format : {TableFormat::csv, TableFormat::parquet}) {
    for (const std::string& name : files.tables) {
      (format == output.tables ? written : only_removed).push_back(table_file(name, format));
    }
    for (const std::string& name : files.outdated_tables) {
      only_removed.push_back(table_file(name, format));
    }
  }
  for (const MapFormat format : {MapFormat::geojson, MapFormat::gpkg}) {
    if (files.has_map) {
      (format == output.map ? written : only_removed).push_back(map_file(format));
    }
  }
  return {output.folder, written, only_removed, inputs};
}

}  // namespace

FolderFiles study_files(bool has_stations) {
  FolderFiles files{.tables = {"zones", "curve", "groups", "pairs"}, .has_map = true};
  (has_stations ? files.tables : files.outdated_tables).emplace_back("stations");
  return files;
}

FolderFiles simulation_files() {
  return {{"replicates", "degrees", "edges", "people", "validation"}};
}

FolderFiles fit_files() {
  return {{"profile", "residuals", "dropped", "replicates"}};
}

FolderFiles embed_files() {
  return {{"coordinates", "localities", "stress", "sweep"}};
}

FolderFiles locate_files() {
  return {std::vector<std::string>{"sites", "places"}};
}

FolderFiles spread_files() {
  return {{"positions", "sectors", "search"}};
}

FolderFiles polycentricity_files() {
  return {{"mixtures", "regressions", "nuclei", "lengths"}};
}

FolderFiles community_files() {
  return {{"cities", "members", "blocks", "splits", "ensembles", "replication", "growth"}};
}

FolderWriter::FolderWriter(Output output, const FolderFiles& files,
                           const std::vector<std::filesystem::path>& inputs)
    : output_(std::move(output)), folder_(claim(output_, files, inputs)) {}

std::string FolderWriter::write(const Context& context, const Report& report,
                                const Provenance& provenance) {
  const Contents& contents = report.contents();
  for (const auto& [name, make] : contents.tables) {
    io::OutputFile& file = folder_.create(table_file(name, output_.tables));
    if (output_.tables == TableFormat::csv) {
      io::write_csv(context, file, make());
    } else {
      io::write_parquet(file, make());
    }
  }
  const analysis::Study* study = contents.study;
  if (study != nullptr && !study->options.budgets.empty() && !study->zones.places.empty()) {
    write_map(context, *study);
  }
  io::OutputFile& page = folder_.create("report.html");
  whole_page(contents, provenance).write([&](std::string_view text) { page.write(text); });

  Json files;
  folder_.list_files(context, files);
  Json summary = whole_summary(contents.summary, provenance);
  summary.update(files);
  std::string text = folder_.commit(summary);
  for (std::size_t i = 0; study != nullptr && i < study->checkpoints.size(); ++i) {
    std::filesystem::remove(study->checkpoints[i]);
  }
  return text;
}

void FolderWriter::write_map(const Context& context, const analysis::Study& study) {
  const Zones& zones = study.zones;
  const std::vector<std::uint32_t> zone_of = study.zones_with_results();
  const DataTable properties = analysis::map_table(study);
  io::OutputFile& file = folder_.create(map_file(output_.map));
  if (output_.map == MapFormat::gpkg) {
    const auto columns = collect<io::LayerColumn>(properties.columns, [](const auto& column) {
      return io::LayerColumn{column.name, column.texts, column.numbers};
    });
    file.write(io::gis().geopackage(zones, zone_of, columns));
  } else {
    io::write_geojson(context, file, zones, zone_of, properties);
  }
  const bool names_its_system = output_.map == MapFormat::gpkg && !zones.coordinate_system.empty();
  if (zones.places.coordinates == Coordinates::metres && !names_its_system) {
    note(context, "The map has the zones' projected metres; tell your GIS their system.");
  }
}

}  // namespace cityties::report
