#include "io/places.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/refuse.hpp"
#include "core/vectors.hpp"
#include "travel/geometry.hpp"

namespace cityties::io {
namespace {

struct Axes {
  WantedColumn x;
  WantedColumn y;
};

Axes geographic_axes() {
  return {.x = {"longitude", {"lon", "longitude", "lng", "long", "stop_lon"}},
          .y = {"latitude", {"lat", "latitude", "stop_lat"}}};
}

Axes projected_axes() {
  return {.x = {"x", {"x", "easting"}}, .y = {"y", {"y", "northing"}}};
}

bool could_be_degrees(const Places& places) {
  return std::ranges::all_of(places.x, [](double x) { return std::abs(x) <= 360; }) &&
         std::ranges::all_of(places.y, [](double y) { return std::abs(y) <= 90; });
}

bool has_fractions(const std::vector<double>& values) {
  return std::ranges::any_of(values, [](double value) { return value != std::floor(value); });
}

/// OSMnx calls longitude and latitude x and y; other small x and y could be in any unit.
CoordinateUnit infer_unit(const Records& records, PlaceColumns columns, const Places& places) {
  if (columns.named_as_degrees) {
    return CoordinateUnit::degrees;
  }
  if (!could_be_degrees(places) || !(has_fractions(places.x) || has_fractions(places.y))) {
    return CoordinateUnit::metres;
  }
  if (std::ranges::count(records.table().header(), "osmid") > 0) {
    return CoordinateUnit::degrees;
  }
  refuse(
      "{}: the coordinates are too small for a city in metres. Say what they are in: "
      "--coordinate-unit deg, km or m.",
      records.place(columns.x, 0));
}

double metres_per(CoordinateUnit unit) {
  if (unit == CoordinateUnit::feet) {
    return 0.3048;
  }
  return unit == CoordinateUnit::kilometres ? 1000 : 1;
}

}  // namespace

WantedColumn usual_place_names(const PlaceOptions& options) {
  WantedColumn all{.meaning = "place", .usual_names = {}, .given_name = options.x_column};
  for (const Axes& axes : {geographic_axes(), projected_axes()}) {
    std::ranges::copy(axes.x.usual_names, std::back_inserter(all.usual_names));
    std::ranges::copy(axes.y.usual_names, std::back_inserter(all.usual_names));
  }
  return all;
}

std::optional<PlaceColumns> find_place_columns(const Table& table, const PlaceOptions& options,
                                               Coordinates preferred) {
  if (!options.x_column.empty() || !options.y_column.empty()) {
    const std::size_t x = require_column(table, {"x", {"x"}, "--x-column", options.x_column});
    const std::size_t y = require_column(table, {"y", {"y"}, "--y-column", options.y_column});
    return PlaceColumns{x, y, plain_name(table.header()[y]).find("lat") != std::string::npos};
  }
  const bool degrees_first = preferred == Coordinates::degrees;
  for (const bool in_degrees : {degrees_first, !degrees_first}) {
    const Axes axes = in_degrees ? geographic_axes() : projected_axes();
    const std::optional<std::size_t> x = find_column(table, axes.x);
    const std::optional<std::size_t> y = find_column(table, axes.y);
    if (x && y) {
      return PlaceColumns{*x, *y, in_degrees};
    }
  }
  return std::nullopt;
}

void refuse_no_places(const Table& table) {
  refuse(
      "{} has no coordinates; its columns are {}. Call two of them lon and lat, or x and y in "
      "metres.",
      table.file().string(), quote_some(table.header(), 12));
}

Places read_places(const Records& records, PlaceColumns columns, const PlaceOptions& options) {
  Places places{.x = records.finite_numbers(columns.x), .y = records.finite_numbers(columns.y)};
  const CoordinateUnit unit = options.unit && !columns.named_as_degrees
                                  ? *options.unit
                                  : infer_unit(records, columns, places);
  if (unit != CoordinateUnit::degrees) {
    places.coordinates = Coordinates::metres;
    for (std::size_t row = 0; row < places.size(); ++row) {
      places.x[row] *= metres_per(unit);
      places.y[row] *= metres_per(unit);
    }
    return places;
  }
  for (std::size_t row = 0; row < places.size(); ++row) {
    if (std::abs(places.y[row]) > 90 || std::abs(places.x[row]) > 360) {
      const bool swap_fits = could_be_degrees({.x = places.y, .y = places.x});
      refuse("{}: no place on Earth has longitude {} and latitude {}. {}",
             records.place(columns.y, row), places.x[row], places.y[row],
             swap_fits ? "The two columns look swapped: exchange their names."
                       : "If they are projected, call the columns x and y.");
    }
  }
  return places;
}

std::vector<Outline> read_outlines(const Records& records, const Places& places) {
  std::vector<Outline> outlines;
  for (std::size_t row = 0; row < records.size(); ++row) {
    const Outline* outline = records.table().outline(records.row_number(row));
    if (outline == nullptr || outline->empty() || outline->front().empty() ||
        outline->front().front().size() < 3) {
      return {};
    }
    outlines.push_back(*outline);
  }
  const auto [x, y] = outlines[0][0][0][0];
  const bool are_alike = could_be_degrees({.x = {x}, .y = {y}}) ==
                         could_be_degrees({.x = {places.x[0]}, .y = {places.y[0]}});
  return are_alike ? outlines : std::vector<Outline>();
}

void require_near(std::vector<double> metres, const Places& places, const Places& targets,
                  const std::string& places_name, const std::string& targets_name) {
  constexpr double far_m = 20'000;
  const double typical = median_of(std::move(metres));
  if (typical <= far_m) {
    return;
  }
  const Places swapped{.coordinates = places.coordinates, .x = places.y, .y = places.x};
  std::vector<double> if_swapped;
  if (places.coordinates == Coordinates::metres || could_be_degrees(swapped)) {
    std::ranges::transform(find_nearest(swapped, targets), std::back_inserter(if_swapped),
                           &Nearest::metres);
  }
  refuse("Half of {} lie {:.0f} km or more from {}. {}", places_name, typical / 1000, targets_name,
         !if_swapped.empty() && median_of(if_swapped) <= far_m
             ? "They meet if one file's two coordinates are swapped: exchange those columns' names."
             : "Check that both are of the same city, in the same coordinates.");
}

}  // namespace cityties::io
