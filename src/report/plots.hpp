#pragma once

// Series that several reports draw.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "cityties/statistics.hpp"
#include "report/figures.hpp"

namespace cityties::report {

/// Evenly spread indices below `count`: all of them, or as many as a browser draws quickly.
std::vector<std::uint32_t> shown_of(std::size_t count);

/// Points coloured by `values`, and thinned if they are many. Values and labels may be empty.
Series dots(std::span<const PlanePoint> points, std::span<const double> values = {},
            std::span<const std::string> labels = {});

/// Adds a line through the points, apart from those before it.
void add_stroke(Series& series, std::span<const PlanePoint> points);

/// Across the range of `x`, and named after its slope.
Series fitted_line(const LineFit& line, std::span<const double> x, int colour);

/// From the least of the values to the greatest, where y equals x.
Series diagonal(std::span<const double> values, std::string name);

/// Marker diameters whose areas follow the amounts.
std::vector<double> bubble_sizes(std::span<const double> amounts);

/// With equal scales and no axes.
Chart plane_chart(std::string title, std::vector<Series> series, std::string colour_title = {});

/// "0.012", "3e-87", or "under 1e-300"
std::string p_value(double p);

}  // namespace cityties::report
