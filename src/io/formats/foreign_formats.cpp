#include "io/formats/foreign_formats.hpp"

#include <algorithm>
#include <array>

#include "core/refuse.hpp"
#include "core/text.hpp"

namespace cityties::io {
namespace {

using namespace std::string_view_literals;

struct ForeignFormat {
  /// What gives it away.
  std::string_view mark;
  std::string_view name;
  /// {0} stands for the file's path.
  std::string_view remedy;
};

constexpr std::string_view save_as_csv = "Save the table as CSV, and give that file.";
constexpr std::string_view unpack = "Unpack it, and give the file inside.";
constexpr std::string_view convert_layer = "Convert it with: ogr2ogr converted.gpkg \"{0}\"";
constexpr std::string_view convert_r_object =
    R"(In R, convert it with: write.csv(readRDS("{0}"), "converted.csv"))";
constexpr std::string_view convert_r_workspace =
    R"(In R, load("{0}"), and save the table with write.csv.)";
constexpr std::string_view export_streets =
    "Export its links with their travel times, as OSMnx's add_edge_speeds, add_edge_travel_times "
    "and save_graph_geopackage do.";

constexpr std::array by_first_bytes = std::to_array<ForeignFormat>({
    {"X\n\0\0\0"sv, "R data (.rds)", convert_r_object},
    {"RDX2\n", "R data (.RData)", convert_r_workspace},
    {"RDX3\n", "R data (.RData)", convert_r_workspace},
    {"\xd0\xcf\x11\xe0", "an old or locked Excel file",
     "Save it as .xlsx with no password, or as CSV."},
    {"ARROW1", "an Arrow (Feather) file",
     R"(Convert it with: pandas.read_feather("{0}").to_parquet("converted.parquet"))"},
    {"<stata_dta>", "Stata data",
     R"(Convert it with: pandas.read_stata("{0}").to_csv("converted.csv"))"},
    {"\x80\x04\x95", "a Python pickle", save_as_csv},
    {"\x80\x05\x95", "a Python pickle", save_as_csv},
    {"$FL2", "SPSS data", save_as_csv},
    {"MATLAB ", "MATLAB data", "In MATLAB, save it as CSV with writematrix or writetable."},
    {"%PDF-", "a PDF document", save_as_csv},
    {"fgb\3", "a FlatGeobuf layer", convert_layer},
    {"BZh91AY", "packed with bzip2", unpack},
    {"\xfd\x37zXZ", "packed with xz", unpack},
    {"\x28\xb5\x2f\xfd", "packed with Zstandard", unpack},
    {"7z\xbc\xaf", "a 7-Zip archive", unpack},
    {"Rar!\x1a", "a RAR archive", unpack},
    {"PK\3\4", "an archive or workbook that is packed again", unpack},
    {"\x1f\x8b", "packed twice", unpack},
});

constexpr std::array by_xml_tag = std::to_array<ForeignFormat>({
    {"<graphml", "a GraphML network",
     "Convert it with: networkx.to_pandas_edgelist(networkx.read_graphml(\"{0}\"))"
     ".to_csv(\"links.csv\"). OSMnx's streets first need add_edge_speeds and "
     "add_edge_travel_times."},
    {"<gexf", "a GEXF network",
     R"(Convert it with: networkx.to_pandas_edgelist(networkx.read_gexf("{0}")).to_csv("links.csv"))"},
    {"<osm ", "an OpenStreetMap extract", export_streets},
    {"<kml", "a KML layer", convert_layer},
    {"<html", "a web page, such as a router's or a server's error",
     "Open it to see what it says, and fetch the data again."},
    {"<?xml", "XML", save_as_csv},
});

constexpr std::array by_member_name = std::to_array<ForeignFormat>({
    {"content.xml", "an OpenDocument spreadsheet", "Save it as .xlsx or as CSV."},
    {"workbook.bin", "a binary Excel workbook", "Save it as .xlsx or as CSV."},
    {"stop_times.txt", "a GTFS timetable", "Route it, as r5r does, and give the travel times."},
    {".kml", "a KMZ layer", convert_layer},
    {".gdbtable", "an Esri geodatabase", convert_layer},
    {".npy", "an archive of NumPy arrays", "Save the one that you need with numpy.save."},
});

[[noreturn]] void refuse_as(const ForeignFormat& format, const Input& input) {
  refuse("{} is {}, which cityties does not read. {}", input.string(), format.name,
         fmt::format(fmt::runtime(format.remedy), input.string()));
}

}  // namespace

void refuse_foreign_format(std::string_view start, const Input& input) {
  for (const ForeignFormat& format : by_first_bytes) {
    if (start.starts_with(format.mark)) {
      refuse_as(format, input);
    }
  }
  if (start.substr(0, 16).find("\n\tOSMHeader") != std::string_view::npos) {
    refuse_as({"", "an OpenStreetMap extract", export_streets}, input);
  }
  constexpr std::size_t tar_mark_offset = 257;
  if (start.substr(std::min(tar_mark_offset, start.size())).starts_with("ustar") &&
      start.find('\0') != std::string_view::npos) {
    refuse_as({"", "a tar archive", unpack}, input);
  }
  start.remove_prefix(std::min(start.find_first_not_of(" \t\r\n\xef\xbb\xbf"), start.size()));
  if (start.starts_with('<')) {
    const std::string lower = lowercase(start);
    for (const ForeignFormat& format : by_xml_tag) {
      if (lower.find(format.mark) != std::string::npos) {
        refuse_as(format, input);
      }
    }
  }
  if (start.starts_with('[') &&
      start.find_first_not_of(" \r\n", 1) == start.find_first_of("[{", 1)) {
    refuse_as(
        {"", "a JSON list", R"(Convert it with: pandas.read_json("{0}").to_csv("converted.csv"))"},
        input);
  }
}

void refuse_foreign_archive(std::span<const std::string> members, const Input& input) {
  for (const ForeignFormat& format : by_member_name) {
    if (std::ranges::any_of(members,
                            [&](const auto& name) { return name.ends_with(format.mark); })) {
      refuse_as(format, input);
    }
  }
}

}  // namespace cityties::io
