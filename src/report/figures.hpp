#pragma once

// What a report can draw. charts.js and maps.js turn these into plotly figures.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cityties/files.hpp"
#include "cityties/lines.hpp"

namespace cityties::report {

enum class Style : std::uint8_t { line, dashed, faint, points, bars, crosses, cells };

struct Series {
  /// Left out of the legend if empty.
  std::string name{};
  Style style = Style::line;
  /// NaN breaks a line.
  std::vector<double> x{};
  std::vector<double> y{};
  /// Half the length of each point's error bar.
  std::vector<double> errors{};
  /// Shown on hovering over each point.
  std::vector<std::string> labels{};
  /// Into the palette: blue, orange, green, purple, light blue, yellow; -1 is grey.
  int colour = 0;
  /// For each point or cell, if they are to differ: what sets its colour, and its diameter.
  std::vector<double> values{};
  std::vector<double> sizes{};
};

/// A vertical line, such as at a chosen budget.
struct Rule {
  double x = 0;
  std::string label{};
};

struct Chart {
  std::string title;
  std::string x_title;
  std::string y_title;
  std::vector<Series> series{};
  std::vector<Rule> rules{};
  bool logarithmic = false;
  bool from_zero = false;
  /// With equal scales and no axes.
  bool is_plane = false;
  /// Of the series' values. Without it there is no colour bar.
  std::string colour_title{};
};

enum class Colours : std::uint8_t {
  rising,     ///< From low to high, with a scale for each panel.
  diverging,  ///< One scale for all panels, centred on 0.
  classes,    ///< By MapGroup::class_limits.
};

struct MapPanel {
  std::string title;
  /// [choice][zone]
  std::vector<std::vector<double>> values{};
  /// A zone to mark with a star.
  std::optional<std::uint32_t> marked{};
  bool shows_new_lines = true;
};

/// Maps of the page's zones, side by side, that pan and zoom together.
struct MapGroup {
  std::vector<MapPanel> panels{};
  /// What the reader may switch between, such as budgets.
  std::vector<std::string> choices{};
  Colours colours = Colours::rising;
  std::string unit{};
  std::vector<double> class_limits{};
  /// Drawn thin, and drawn bold.
  const RailLines* lines = nullptr;
  const RailLines* new_lines = nullptr;
};

}  // namespace cityties::report
