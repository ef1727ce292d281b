#pragma once

// Where a table's rows lie: by two columns of coordinates, or by its shapes.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "cityties/files.hpp"
#include "io/readers/columns.hpp"
#include "io/readers/records.hpp"

namespace cityties::io {

struct PlaceColumns {
  /// x and y; empty if the places are the shapes' centres.
  std::vector<std::size_t> axes{};
  /// Whether their names say that they are longitude and latitude.
  bool named_as_degrees = false;
  /// Null if the table has none.
  const Shapes* shapes = nullptr;
};

/// All the names that find_place_columns looks for.
Role any_coordinate(const PlaceOptions& options);

/// The options without their columns, if this table lacks them and another may have them.
PlaceOptions columns_if_present(const Columns& columns, PlaceOptions options);

/// Longitude and latitude where the table has both kinds, unless metres are `preferred`.
std::optional<PlaceColumns> find_place_columns(Columns& columns, const PlaceOptions& options,
                                               Coordinates preferred = Coordinates::degrees);
PlaceColumns require_place_columns(Columns& columns, const PlaceOptions& options,
                                   Coordinates preferred = Coordinates::degrees);

struct TablePlaces {
  Places places;
  /// Empty unless every row has a polygon, in the same kind of coordinates as the places.
  std::vector<Outline> outlines{};
  /// As WKT, if the places are known to be in it or were converted from it.
  std::string system{};
  /// Whether x and y were taken for metres with nothing to say that they are.
  bool unit_is_assumed = false;
};

/// Where nothing states the unit of x and y, it is `usual_unit`, or else is told from their size.
TablePlaces read_places(const Context& context, const Records& records, const PlaceColumns& columns,
                        const PlaceOptions& options, std::optional<CoordinateUnit> usual_unit = {});

/// Refuses places of another kind than the zones' own.
void require_same_kind(const Input& file, const Places& places, const PlaceColumns& columns,
                       const Zones& zones);

}  // namespace cityties::io
