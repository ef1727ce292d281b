#include "report/plots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/vectors.hpp"
#include "report/format.hpp"

namespace cityties::report {

std::vector<std::uint32_t> shown_of(std::size_t count) {
  const std::size_t shown = std::min<std::size_t>(count, 5000);
  return collect<std::uint32_t>(indices_below(shown),
                                [&](std::size_t i) { return i * count / shown; });
}

Series dots(std::span<const PlanePoint> points, std::span<const double> values,
            std::span<const std::string> labels) {
  const std::vector<std::uint32_t> shown = shown_of(points.size());
  const std::vector<PlanePoint> some = pick(points, shown);
  return {.style = Style::points,
          .x = collect(some, &PlanePoint::x),
          .y = collect(some, &PlanePoint::y),
          .labels = labels.empty() ? std::vector<std::string>() : pick(labels, shown),
          .values = values.empty() ? std::vector<double>() : pick(values, shown)};
}

void add_stroke(Series& series, std::span<const PlanePoint> points) {
  for (const PlanePoint point : points) {
    series.x.push_back(point.x);
    series.y.push_back(point.y);
  }
  series.x.push_back(NAN);
  series.y.push_back(NAN);
}

Series fitted_line(const LineFit& line, std::span<const double> x, int colour) {
  const auto [low, high] = std::ranges::minmax(x);
  return {
      .name = fmt::format("Slope {} ± {}", grouped(line.slope, 3), grouped(line.slope_error, 3)),
      .x = {low, high},
      .y = {line.intercept + line.slope * low, line.intercept + line.slope * high},
      .colour = colour};
}

Series diagonal(std::span<const double> values, std::string name) {
  Series line{.name = std::move(name), .style = Style::dashed, .colour = -1};
  if (!values.empty()) {
    line.y = line.x = {std::ranges::min(values), std::ranges::max(values)};
  }
  return line;
}

std::vector<double> bubble_sizes(std::span<const double> amounts) {
  const double largest = std::max(std::ranges::max(amounts), 1e-300);
  return collect(amounts, [&](double amount) { return 3 + 15 * std::sqrt(amount / largest); });
}

Chart plane_chart(std::string title, std::vector<Series> series, std::string colour_title) {
  return {.title = std::move(title),
          .x_title = {},
          .y_title = {},
          .series = std::move(series),
          .is_plane = true,
          .colour_title = std::move(colour_title)};
}

std::string p_value(double p) {
  if (std::isnan(p)) {
    return grouped(p);
  }
  return p < 1e-300 ? "under 1e-300" : fmt::format("{:.2g}", p);
}

}  // namespace cityties::report
