#pragma once

// Columns that the tables of several analyses have.

#include <span>
#include <string>

#include "cityties/data_table.hpp"
#include "cityties/network_files.hpp"
#include "core/vectors.hpp"

namespace cityties::analysis {

/// The nodes' ids, and their names if they have any.
inline DataTable node_table(const NodeTable& nodes) {
  DataTable table{{{.name = "id", .texts = nodes.ids, .sources = nodes.id_sources}}};
  if (!nodes.names.empty()) {
    table.add("name", nodes.names);
  }
  return table;
}

inline void add_points(DataTable& table, const std::string& prefix,
                       std::span<const PlanePoint> points) {
  table.add(prefix + "_x", collect(points, &PlanePoint::x));
  table.add(prefix + "_y", collect(points, &PlanePoint::y));
}

inline void add_line_fits(DataTable& table, std::span<const LineFit> lines) {
  table.add("points", collect(lines, &LineFit::points));
  table.add("intercept", collect(lines, &LineFit::intercept));
  table.add("intercept_error", collect(lines, &LineFit::intercept_error));
  table.add("slope", collect(lines, &LineFit::slope));
  table.add("slope_error", collect(lines, &LineFit::slope_error));
  table.add("r", collect(lines, &LineFit::r));
  table.add("p", collect(lines, &LineFit::p));
}

}  // namespace cityties::analysis
