#include "io/readers/places.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/doubts.hpp"
#include "core/refuse.hpp"
#include "core/vectors.hpp"
#include "io/readers/place_checks.hpp"
#include "io/readers/roles.hpp"

namespace cityties::io {
namespace {

EndRoles named_axes(const PlaceOptions& options) {
  return {{{"x", {"x"}, "x_column", options.x_column}, {"y", {"y"}, "y_column", options.y_column}}};
}

bool names_axes(const PlaceOptions& options) {
  return !options.x_column.empty() || !options.y_column.empty();
}

bool has_fractions(const std::vector<double>& values) {
  return std::ranges::any_of(values, [](double value) { return value != std::floor(value); });
}

/// OSMnx calls longitude and latitude x and y; other small x and y could be in any unit.
CoordinateUnit infer_unit(const Table& table, const Places& places) {
  if (!could_be_degrees(places) || !(has_fractions(places.x) || has_fractions(places.y))) {
    return CoordinateUnit::metres;
  }
  if (std::ranges::count(table.header(), "osmid") > 0) {
    return CoordinateUnit::degrees;
  }
  refuse_small_coordinates(table.file());
}

/// The unit that a name such as "x_ft" or "Easting (km)" ends with.
std::optional<CoordinateUnit> unit_of_axis(const std::string& name) {
  const std::vector<std::string> words = words_of(name);
  for (const auto& [names, unit] : {std::pair("ft feet ftus", CoordinateUnit::feet),
                                    {"km kilometres kilometers", CoordinateUnit::kilometres},
                                    {"m metres meters", CoordinateUnit::metres},
                                    {"deg degrees", CoordinateUnit::degrees}}) {
    if (words.size() > 1 && has_word(words.back(), names)) {
      return unit;
    }
  }
  return std::nullopt;
}

/// The unit that the columns' names or the user give, which must agree.
std::optional<CoordinateUnit> stated_unit(const Table& table, std::span<const std::size_t> axes,
                                          std::optional<CoordinateUnit> unit) {
  for (const std::size_t axis : axes) {
    const std::optional<CoordinateUnit> named = unit_of_axis(table.header()[axis]);
    if (named && unit && named != unit) {
      refuse(
          "{}: the name of column '{}' gives another unit than `coordinate_unit` or the other "
          "coordinate. Make them agree.",
          table.file().string(), table.header()[axis]);
    }
    unit = named ? named : unit;
  }
  return unit;
}

double metres_per(CoordinateUnit unit) {
  if (unit == CoordinateUnit::feet) {
    return 0.3048;
  }
  return unit == CoordinateUnit::kilometres ? 1000 : 1;
}

/// The position among the shapes of each of the records' rows.
std::vector<std::uint32_t> shape_rows(const Records& records) {
  return collect<std::uint32_t>(indices_below(records.size()),
                                [&](std::size_t row) { return records.row_number(row) - 1; });
}

Places centres_of(const Records& records, const Shapes& shapes) {
  Places centres = shapes.centres.select(shape_rows(records));
  if (const auto blank =
          std::ranges::find_if_not(centres.x, [](double x) { return std::isfinite(x); });
      blank != centres.x.end()) {
    refuse("{}, row {} has no point or polygon. Give it one, or remove the row.",
           records.table().file().string(), records.row_number(blank - centres.x.begin()));
  }
  return centres;
}

/// Empty unless every row has a polygon. Coordinates are multiplied by `scale`.
std::vector<Outline> outlines_of(const Records& records, const Shapes& shapes, double scale) {
  if (shapes.outlines.empty()) {
    return {};
  }
  std::vector<Outline> outlines = pick(shapes.outlines, shape_rows(records));
  for (Outline& outline : outlines) {
    if (outline.empty() || outline.front().front().size() < 3) {
      return {};
    }
    for (Polygon& polygon : outline) {
      for (Ring& ring : polygon) {
        for (auto& [x, y] : ring) {
          x *= scale;
          y *= scale;
        }
      }
    }
  }
  return outlines;
}

/// For places from columns: the layer's outlines and system, if they are in the same coordinates.
void add_shapes(const Context& context, const Records& records, const Shapes& shapes,
                TablePlaces& read) {
  Places centres = shapes.centres.select(shape_rows(records));
  if (shapes.system.empty() && could_be_degrees(centres)) {
    centres.coordinates = Coordinates::degrees;
  }
  if (centres.coordinates != read.places.coordinates) {
    if (!shapes.distortion.empty()) {
      question(context, Doubt::places, shapes.distortion + ", and its x and y may be too.",
               "Drop `x_column` and `y_column`, so that its shapes give the places.");
    }
    return;
  }
  if (!shapes.system.empty()) {
    check_on_own_shapes(context, records.table().file(), read.places, centres);
  }
  read.outlines = outlines_of(records, shapes, 1);
  read.system = shapes.system;
}

}  // namespace

Role any_coordinate(const PlaceOptions& options) {
  Role all{.meaning = "places", .given = options.x_column};
  for (const EndRoles& axes : {roles::longitude_and_latitude(), roles::easting_and_northing()}) {
    all.names.insert(all.names.end(), {axes[0].names[0], axes[1].names[0]});
  }
  return all;
}

PlaceOptions columns_if_present(const Columns& columns, PlaceOptions options) {
  const auto [x, y] = named_axes(options);
  return columns.has(x) && columns.has(y) ? std::move(options) : PlaceOptions{.unit = options.unit};
}

std::optional<PlaceColumns> find_place_columns(Columns& columns, const PlaceOptions& options,
                                               Coordinates preferred) {
  const Shapes* shapes = columns.table().shapes();
  if (names_axes(options)) {
    const auto [x, y] = named_axes(options);
    std::vector axes{columns.require(x), columns.require(y)};
    const bool is_latitude = plain_name(columns.name(axes[1])).find("lat") != std::string::npos;
    return PlaceColumns{std::move(axes), is_latitude, shapes};
  }
  const bool degrees_first = preferred == Coordinates::degrees;
  for (const bool in_degrees : {degrees_first, !degrees_first}) {
    const EndRoles axes =
        in_degrees ? roles::longitude_and_latitude() : roles::easting_and_northing();
    const bool are_distorted = !in_degrees && shapes != nullptr && !shapes->distortion.empty();
    if (columns.has(axes[0]) && columns.has(axes[1]) && !are_distorted) {
      return PlaceColumns{{columns.require(axes[0]), columns.require(axes[1])}, in_degrees, shapes};
    }
    if (shapes != nullptr && (shapes->centres.coordinates == Coordinates::degrees) == in_degrees) {
      return PlaceColumns{.shapes = shapes};
    }
  }
  return std::nullopt;
}

PlaceColumns require_place_columns(Columns& columns, const PlaceOptions& options,
                                   Coordinates preferred) {
  if (std::optional<PlaceColumns> found = find_place_columns(columns, options, preferred)) {
    return std::move(*found);
  }
  refuse(
      "{} has no coordinates; its columns are {}. Call two of them lon and lat, or x and y in "
      "metres.",
      columns.table().file().string(), quote_some(columns.table().header(), 12));
}

TablePlaces read_places(const Context& context, const Records& records, const PlaceColumns& columns,
                        const PlaceOptions& options, std::optional<CoordinateUnit> usual_unit) {
  const Shapes* shapes = columns.shapes;
  const bool from_shapes = columns.axes.empty();
  TablePlaces read{from_shapes ? centres_of(records, *shapes)
                               : Places{.x = records.finite_numbers(columns.axes[0]),
                                        .y = records.finite_numbers(columns.axes[1])}};
  Places& places = read.places;
  CoordinateUnit unit = CoordinateUnit::degrees;
  if (from_shapes && !shapes->system.empty()) {
    unit = places.coordinates == Coordinates::degrees ? unit : CoordinateUnit::metres;
  } else if (!columns.named_as_degrees) {
    const std::optional stated = stated_unit(records.table(), columns.axes, options.unit);
    const std::optional known = stated ? stated : usual_unit;
    unit = known ? *known : infer_unit(records.table(), places);
    read.unit_is_assumed = !stated && unit == CoordinateUnit::metres;
  }
  places.coordinates = unit == CoordinateUnit::degrees ? Coordinates::degrees : Coordinates::metres;
  for (std::size_t row = 0; row < places.size(); ++row) {
    places.x[row] *= metres_per(unit);
    places.y[row] *= metres_per(unit);
  }
  check_places(context, places, [&](std::size_t row) {
    return from_shapes
               ? fmt::format("{}, row {}", records.table().file().string(), records.row_number(row))
               : records.describe_cell(columns.axes[1], row);
  });
  if (from_shapes) {
    read.outlines = outlines_of(records, *shapes, metres_per(unit));
    read.system = shapes->system;
  } else if (shapes != nullptr) {
    add_shapes(context, records, *shapes, read);
  }
  return read;
}

void require_same_kind(const Input& file, const Places& places, const PlaceColumns& columns,
                       const Zones& zones) {
  if (zones.places.empty() || places.coordinates == zones.places.coordinates) {
    return;
  }
  if (columns.shapes != nullptr && !columns.shapes->distortion.empty()) {
    refuse("{}, so it cannot match the metres of {}. Give the zones longitude and latitude.",
           columns.shapes->distortion, zones.file.string());
  }
  refuse(
      "One of {} and {} is in degrees and the other is projected. Give both the same coordinates; "
      "or pick the zones' with `x_column` and `y_column`, or keep a GIS file's own with "
      "`coordinate_unit=m` if its metres are ground metres, which Web Mercator's are not.",
      file.string(), zones.file.string());
}

}  // namespace cityties::io
