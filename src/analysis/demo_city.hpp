#pragma once

#include "cityties/data_table.hpp"
#include "cityties/files.hpp"

namespace cityties::analysis {

/// A made-up city of hexagons, with several centres, a river with few bridges, one metro line and a
/// proposed second one. Its tables are those that a user would bring.
struct DemoCity {
  Zones zones;
  DataTable zone_table;
  DataTable streets;
  DataTable stations;
  DataTable metro;
  DataTable new_line;
};

DemoCity generate_demo_city();

}  // namespace cityties::analysis
