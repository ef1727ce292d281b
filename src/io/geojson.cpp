#include "io/geojson.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <fstream>
#include <tuple>

#include "io/csv_writer.hpp"

namespace cityties::io {
namespace {

using Json = nlohmann::json;

std::string json_text(const std::string& text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

void add_geometry(const Zones& zones, std::uint32_t zone, std::string& text) {
  if (zones.outlines.empty()) {
    fmt::format_to(std::back_inserter(text), R"({{"type":"Point","coordinates":[{},{}]}})",
                   zones.places.x[zone], zones.places.y[zone]);
  } else {
    text += Json{{"type", "MultiPolygon"}, {"coordinates", zones.outlines[zone]}}.dump();
  }
}

}  // namespace

std::size_t count_features(const Input& file) {
  std::size_t count = 0;
  bool in_features = false;
  const auto watch = [&](int depth, Json::parse_event_t event, const Json& value) {
    in_features =
        depth == 1 && event == Json::parse_event_t::key ? value == "features" : in_features;
    count += in_features && depth == 2 && event == Json::parse_event_t::object_start ? 1 : 0;
    return depth < 2;
  };
  std::ignore = Json::parse(std::ifstream(file.path()), watch, /*allow_exceptions=*/false);
  return count;
}

void write_geojson(const Context& context, OutputFile& file, const Zones& zones,
                   std::span<const std::uint32_t> zone_of, const Sheet& properties) {
  std::vector<std::string> keys;
  for (const Sheet::Column& column : properties.columns) {
    keys.push_back((keys.empty() ? "" : ",") + json_text(column.name) + ':');
  }
  file.write(R"({"type":"FeatureCollection","features":[)");
  write_items(context, file, zone_of.size(), keys.size(), [&](std::size_t row, std::string& text) {
    text += row == 0 ? "\n" : ",\n";
    text += R"({"type":"Feature","properties":{)";
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const Sheet::Column& column = properties.columns[i];
      text += keys[i];
      if (!column.texts.empty()) {
        text += json_text(column.texts[row]);
      } else if (!append_number(column.numbers[row], text)) {
        text += "null";
      }
    }
    text += R"(},"geometry":)";
    add_geometry(zones, zone_of[row], text);
    text += '}';
  });
  file.write("\n]}\n");
}

}  // namespace cityties::io
