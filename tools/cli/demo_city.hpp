#pragma once

#include "cityties/files.hpp"
#include "io/output/sheet.hpp"

namespace cityties::cli {

/// A made-up city of hexagons, with several centres, a river with few bridges, one metro line and a
/// proposed second one. Its tables are those that a user would bring.
struct DemoCity {
  Zones zones;
  io::Sheet zone_table;
  io::Sheet streets;
  io::Sheet stations;
  io::Sheet metro;
  io::Sheet new_line;
};

DemoCity generate_demo_city();

}  // namespace cityties::cli
