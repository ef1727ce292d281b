#include "io/geojson.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>

#include "core/refuse.hpp"
#include "io/csv_writer.hpp"
#include "io/id_index.hpp"

namespace cityties::io {
namespace {

using Json = nlohmann::json;

std::string as_id(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.dump();
}

/// Each feature's id: its own, or the property that most often holds one of the zones' ids.
std::vector<std::string> feature_ids(const Json& features, const IdIndex& zones) {
  std::map<std::string, std::vector<std::string>> candidates;
  for (std::size_t i = 0; i < features.size(); ++i) {
    const auto offer = [&](const std::string& key, const Json& value) {
      candidates.try_emplace(key, features.size()).first->second[i] = as_id(value);
    };
    offer("", features[i].value("id", Json("")));
    if (const auto properties = features[i].find("properties"); properties != features[i].end()) {
      for (const auto& [key, value] : properties->items()) {
        offer(key, value);
      }
    }
  }
  // Row numbers elsewhere may match as well as the ids do, so a property called id wins ties.
  const auto merit = [&](const auto& candidate) {
    const auto& [key, ids] = candidate;
    std::vector<bool> matched(zones.ids().size());
    for (const std::string& id : ids) {
      if (const std::uint32_t zone = zones.find(id); zone != IdIndex::unknown) {
        matched[zone] = true;
      }
    }
    return std::pair(std::ranges::count(matched, true), key == "id" ? 2 : (key.empty() ? 0 : 1));
  };
  return std::ranges::max_element(candidates, {}, merit)->second;
}

void add_polygon(const Json& rings, Outline& outline) {
  Polygon& polygon = outline.emplace_back();
  for (const Json& points : rings) {
    Ring& ring = polygon.emplace_back();
    for (const Json& point : points) {
      ring.push_back({point.at(0).get<double>(), point.at(1).get<double>()});
    }
  }
}

/// A point becomes a ring of one.
Outline outline_of(const Json& geometry) {
  Outline outline;
  const std::string type = geometry.at("type");
  const Json& coordinates = geometry.at("coordinates");
  if (type == "MultiPolygon") {
    for (const Json& rings : coordinates) {
      add_polygon(rings, outline);
    }
  } else if (type == "Polygon") {
    add_polygon(coordinates, outline);
  } else if (type == "Point") {
    add_polygon(Json::array({Json::array({coordinates})}), outline);
  }
  std::erase_if(outline,
                [](const Polygon& polygon) { return polygon.empty() || polygon.front().empty(); });
  return outline;
}

/// The centre of the area within the outer rings, or the first point if there is no area.
std::array<double, 2> centre_of(const Outline& outline) {
  const auto [x0, y0] = outline.front().front().front();
  std::array<double, 3> total{};
  for (const Polygon& polygon : outline) {
    const Ring& ring = polygon.front();
    std::array<double, 3> sums{};
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const auto [x1, y1] = ring[i];
      const auto [x2, y2] = ring[(i + 1) % ring.size()];
      const double cross = (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0);
      sums = {sums[0] + cross, sums[1] + (x1 + x2 - 2 * x0) * cross,
              sums[2] + (y1 + y2 - 2 * y0) * cross};
    }
    for (std::size_t i = 0; i < 3; ++i) {
      total[i] += sums[0] < 0 ? -sums[i] : sums[i];
    }
  }
  if (total[0] == 0) {
    return {x0, y0};
  }
  return {x0 + total[1] / (3 * total[0]), y0 + total[2] / (3 * total[0])};
}

void read_features(const std::filesystem::path& file, const Json& features, Zones& zones) {
  if (features.empty()) {
    refuse("{} has no features. Check the export.", file.string());
  }
  const std::vector<std::string> ids = feature_ids(features, IdIndex(zones.ids, ""));
  const IdIndex index(ids, "the features of " + file.string());
  const std::vector<std::uint32_t> positions =
      index.find_all(zones.ids, zones.file.string(), "Give each zone a feature with its id.");

  Places centres;
  bool has_areas = false;
  for (const std::uint32_t feature : positions) {
    const Outline& outline =
        zones.outlines.emplace_back(outline_of(features[feature].at("geometry")));
    if (outline.empty()) {
      refuse("{}: the feature '{}' is not a point or a polygon. Give it one.", file.string(),
             ids[feature]);
    }
    has_areas = has_areas || outline.front().front().size() > 1;
    const auto [x, y] = centre_of(outline);
    centres.x.push_back(x);
    centres.y.push_back(y);
    if (std::abs(x) > 360 || std::abs(y) > 90) {
      centres.coordinates = Coordinates::metres;
    }
  }
  if (zones.places.empty()) {
    zones.places = centres;
  } else if (zones.places.coordinates != centres.coordinates) {
    refuse(
        "One of {} and {} is in degrees and the other is projected. Give both the same "
        "coordinates.",
        file.string(), zones.file.string());
  }
  if (!has_areas) {
    zones.outlines.clear();
  }
}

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

void read_geojson(const std::filesystem::path& file, Zones& zones) {
  try {
    read_features(file, Json::parse(std::ifstream(file)).at("features"), zones);
  } catch (const Json::exception& error) {
    refuse(
        "{} is not a GeoJSON feature collection with a geometry for each zone: {}. Export it "
        "again.",
        file.string(), error.what());
  }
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
