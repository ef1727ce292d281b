#pragma once

// Parts of the tables and summaries of several commands.

#include <span>
#include <string>

#include "cityties/network_files.hpp"
#include "cli/run.hpp"
#include "core/vectors.hpp"

namespace cityties::cli {

/// Their ids, and their names if they have any.
inline DataTable node_sheet(const NodeTable& nodes) {
  DataTable sheet{{{"id", nodes.ids}}};
  if (!nodes.names.empty()) {
    sheet.add("name", nodes.names);
  }
  return sheet;
}

inline void add_points(DataTable& sheet, const std::string& prefix,
                       std::span<const PlanePoint> points) {
  sheet.add(prefix + "_x", collect(points, &PlanePoint::x));
  sheet.add(prefix + "_y", collect(points, &PlanePoint::y));
}

inline void add_lines(DataTable& sheet, std::span<const LineFit> lines) {
  sheet.add("points", collect(lines, &LineFit::points));
  sheet.add("intercept", collect(lines, &LineFit::intercept));
  sheet.add("intercept_error", collect(lines, &LineFit::intercept_error));
  sheet.add("slope", collect(lines, &LineFit::slope));
  sheet.add("slope_error", collect(lines, &LineFit::slope_error));
  sheet.add("r", collect(lines, &LineFit::r));
  sheet.add("p", collect(lines, &LineFit::p));
}

inline Json to_json(const LineFit& line) {
  DataTable sheet;
  add_lines(sheet, {&line, 1});
  return to_json(sheet)[0];
}

inline Json to_json(Interval interval) {
  return {interval.low, interval.high};
}

}  // namespace cityties::cli
