#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace cityties {

inline constexpr double earth_radius_m = 6'371'008.8;

enum class Coordinates : std::uint8_t {
  degrees,  ///< x is longitude and y latitude; distances follow great circles.
  metres,   ///< Projected; distances are straight lines.
};

/// A point on a flat plane.
struct PlanePoint {
  double x = 0;
  double y = 0;
};

struct Places {
  Coordinates coordinates = Coordinates::degrees;
  std::vector<double> x{};
  std::vector<double> y{};

  [[nodiscard]] std::size_t size() const { return x.size(); }
  [[nodiscard]] bool empty() const { return x.empty(); }

  [[nodiscard]] Places select(std::span<const std::uint32_t> chosen) const;
};

/// Returns how many kilometres east and north each place is of the place `centre`, or by default of
/// the middle one. Distances and bearings from it are true, as on an azimuthal equidistant map.
std::vector<PlanePoint> kilometres_about(const Places& places,
                                         std::optional<std::size_t> centre = std::nullopt);

}  // namespace cityties
