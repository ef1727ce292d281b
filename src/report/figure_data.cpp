#include "report/figure_data.hpp"

#include <arrow/util/base64.h>
#include <nlohmann/json.hpp>

#include <array>
#include <limits>
#include <string_view>

namespace cityties::report {
namespace {

using Json = nlohmann::json;

template <class Number>
Json packed(std::span<const double> values) {
  const std::vector<Number> numbers(values.begin(), values.end());
  const std::string_view bytes(reinterpret_cast<const char*>(numbers.data()),
                               numbers.size() * sizeof(Number));
  return {{sizeof(Number) == 4 ? "float32" : "float64", arrow::util::base64_encode(bytes)}};
}

/// With no "<", nothing in the data can close the element or open a comment.
std::string script_text(const Json& json) {
  const std::string text = json.dump(-1, ' ', false, Json::error_handler_t::replace);
  std::string safe;
  std::size_t done = 0;
  for (std::size_t at = text.find('<'); at != std::string::npos; at = text.find('<', done)) {
    safe.append(text, done, at - done).append("\\u003c");
    done = at + 1;
  }
  return safe.append(text, done);
}

/// Each link as its two ends and a gap.
Json to_json(const RailLines* lines) {
  std::vector<double> x;
  std::vector<double> y;
  constexpr double gap = std::numeric_limits<double>::quiet_NaN();
  for (const Link& link : lines != nullptr ? std::span(lines->links) : std::span<const Link>()) {
    x.insert(x.end(), {lines->stations.x[link.from], lines->stations.x[link.to], gap});
    y.insert(y.end(), {lines->stations.y[link.from], lines->stations.y[link.to], gap});
  }
  return {{"x", packed<double>(x)}, {"y", packed<double>(y)}};
}

/// All the rings' points end to end, with where each ring and each zone's rings end.
Json to_json(std::span<const Outline> outlines) {
  std::vector<double> x;
  std::vector<double> y;
  std::vector<double> ring_ends;
  std::vector<double> zone_ends;
  for (const Outline& outline : outlines) {
    for (const Polygon& polygon : outline) {
      for (const Ring& ring : polygon) {
        for (const auto& point : ring) {
          x.push_back(point[0]);
          y.push_back(point[1]);
        }
        ring_ends.push_back(static_cast<double>(x.size()));
      }
    }
    zone_ends.push_back(static_cast<double>(ring_ends.size()));
  }
  return {{"x", packed<float>(x)},
          {"y", packed<float>(y)},
          {"ringEnds", packed<double>(ring_ends)},
          {"zoneEnds", packed<double>(zone_ends)}};
}

}  // namespace

std::string to_json(std::span<const Chart> charts) {
  constexpr std::array styles{"line", "dashed", "faint", "points", "bars", "crosses", "cells"};
  Json list = Json::array();
  for (const Chart& chart : charts) {
    Json& entry = list.emplace_back(Json{{"title", chart.title},
                                         {"xTitle", chart.x_title},
                                         {"yTitle", chart.y_title},
                                         {"logarithmic", chart.logarithmic},
                                         {"fromZero", chart.from_zero},
                                         {"isPlane", chart.is_plane},
                                         {"colourTitle", chart.colour_title},
                                         {"series", Json::array()},
                                         {"rules", Json::array()}});
    for (const Series& series : chart.series) {
      entry["series"].push_back({{"name", series.name},
                                 {"style", styles[static_cast<std::size_t>(series.style)]},
                                 {"x", packed<float>(series.x)},
                                 {"y", packed<double>(series.y)},
                                 {"errors", packed<float>(series.errors)},
                                 {"values", packed<float>(series.values)},
                                 {"sizes", packed<float>(series.sizes)},
                                 {"labels", series.labels},
                                 {"colour", series.colour}});
    }
    for (const Rule& rule : chart.rules) {
      entry["rules"].push_back({{"x", rule.x}, {"label", rule.label}});
    }
  }
  return script_text(list);
}

std::string to_json(const Zones& zones) {
  return script_text({{"ids", zones.ids},
                      {"inDegrees", zones.places.coordinates == Coordinates::degrees},
                      {"x", packed<float>(zones.places.x)},
                      {"y", packed<float>(zones.places.y)},
                      {"outlines", zones.outlines.empty() ? Json() : to_json(zones.outlines)}});
}

std::string to_json(const MapGroup& group) {
  constexpr std::array colours{"rising", "diverging", "classes"};
  Json panels = Json::array();
  for (const MapPanel& panel : group.panels) {
    Json& entry =
        panels.emplace_back(Json{{"title", panel.title},
                                 {"showsNewLines", panel.shows_new_lines},
                                 {"marked", panel.marked ? Json(*panel.marked) : Json()}});
    for (const std::vector<double>& values : panel.values) {
      entry["values"].push_back(packed<float>(values));
    }
  }
  return script_text({{"panels", panels},
                      {"choices", group.choices},
                      {"colours", colours[static_cast<std::size_t>(group.colours)]},
                      {"unit", group.unit},
                      {"classLimits", group.class_limits},
                      {"lines", to_json(group.lines)},
                      {"newLines", to_json(group.new_lines)}});
}

}  // namespace cityties::report
