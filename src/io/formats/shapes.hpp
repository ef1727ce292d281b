#pragma once

#include <string>
#include <vector>

#include "cityties/input.hpp"
#include "cityties/places.hpp"

namespace cityties::io {

/// What the geometry of a layer or raster gives, with an entry for each row.
struct Shapes {
  /// NaN for a row with no point or polygon.
  Places centres{};
  /// NaN for a row with no polygon.
  std::vector<double> area_km2{};
  /// Empty for a raster with too many pixels to draw.
  std::vector<Outline> outlines{};
  /// The file's own coordinate system as WKT; empty if it names none.
  std::string system{};
  /// For a projection whose metres are not ground metres, a clause that says so.
  std::string distortion{};
};

}  // namespace cityties::io
