#include "io/output/geojson_writer.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "geometry/polygons.hpp"
#include "io/output/csv_writer.hpp"

namespace cityties::io {
namespace {

using Json = nlohmann::json;

std::string json_text(const std::string& text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// RFC 7946 wants rings closed, outer ones anticlockwise and holes clockwise.
Outline wound_rightly(Outline outline, Coordinates coordinates) {
  for (Polygon& polygon : outline) {
    std::erase_if(polygon, [](const Ring& ring) { return ring.empty(); });
    for (Ring& ring : polygon) {
      if (ring.front() != ring.back()) {
        ring.push_back(ring.front());
      }
      const bool is_clockwise = signed_area(offsets_from(ring.front(), ring, coordinates)) < 0;
      if (is_clockwise == (&ring == polygon.data())) {
        std::ranges::reverse(ring);
      }
    }
  }
  return outline;
}

void add_geometry(const Zones& zones, std::uint32_t zone, std::string& text) {
  if (zones.outlines.empty()) {
    fmt::format_to(std::back_inserter(text), R"({{"type":"Point","coordinates":[{},{}]}})",
                   zones.places.x[zone], zones.places.y[zone]);
  } else {
    text += Json{{"type", "MultiPolygon"},
                 {"coordinates", wound_rightly(zones.outlines[zone], zones.places.coordinates)}}
                .dump();
  }
}

}  // namespace

void write_geojson(const Context& context, OutputFile& file, const Zones& zones,
                   std::span<const std::uint32_t> zone_of, const DataTable& properties) {
  std::vector<std::string> keys;
  for (const DataTable::Column& column : properties.columns) {
    keys.push_back((keys.empty() ? "" : ",") + json_text(column.name) + ':');
  }
  file.write(R"({"type":"FeatureCollection","features":[)");
  write_items(context, file, zone_of.size(), keys.size(), [&](std::size_t row, std::string& text) {
    text += row == 0 ? "\n" : ",\n";
    text += R"({"type":"Feature","properties":{)";
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const DataTable::Column& column = properties.columns[i];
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
