#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "cityties/files.hpp"
#include "io/columns.hpp"
#include "io/records.hpp"

namespace cityties::io {

struct PlaceColumns {
  std::size_t x;
  std::size_t y;
  /// Whether their names say that they are longitude and latitude.
  bool named_as_degrees;
};

/// The names that find_place_columns looks for.
WantedColumn usual_place_names(const PlaceOptions& options);

/// Longitude and latitude where the table has both kinds, unless metres are `preferred`.
std::optional<PlaceColumns> find_place_columns(const Table& table, const PlaceOptions& options,
                                               Coordinates preferred = Coordinates::degrees);

[[noreturn]] void refuse_no_places(const Table& table);

Places read_places(const Records& records, PlaceColumns columns, const PlaceOptions& options);

/// Empty unless every row has a polygon, in the same kind of coordinates as the places.
std::vector<Outline> read_outlines(const Records& records, const Places& places);

/// Refuses places that lie far from what they are joined to, `metres` being the distances.
void require_near(std::vector<double> metres, const Places& places, const Places& targets,
                  const std::string& places_name, const std::string& targets_name);

}  // namespace cityties::io
