#pragma once

// The speed model turns the distance between two zones into a travel time, in single precision.

#include <cmath>
#include <cstdint>
#include <vector>

#include "common/rows.hpp"
#include "core/host_device.hpp"
#include "geometry/points.hpp"

namespace cityties {

/// This many consecutive zones form a patch, which is skipped whole when all of it is too far away.
inline constexpr std::uint32_t patch_zones = 128;

struct Point {
  std::int32_t x;
  std::int32_t y;
  std::int32_t z;
};

/// Returns how far `high` is above `low`, or 0 if it is not.
CITYTIES_SHARED float gap_between(std::int32_t low, std::int32_t high) {
  return high > low ? static_cast<float>(high - low) : 0.0F;
}

struct Box {
  Point low;
  Point high;

  CITYTIES_SHARED void include(Point point) {
    const auto widen = [](std::int32_t& lower, std::int32_t& upper, std::int32_t value) {
      lower = value < lower ? value : lower;
      upper = value > upper ? value : upper;
    };
    widen(low.x, high.x, point.x);
    widen(low.y, high.y, point.y);
    widen(low.z, high.z, point.z);
  }

  [[nodiscard]] CITYTIES_SHARED bool is_within(const Box& other, float steps) const {
    const float x = gap_between(high.x, other.low.x) + gap_between(other.high.x, low.x);
    const float y = gap_between(high.y, other.low.y) + gap_between(other.high.y, low.y);
    const float z = gap_between(high.z, other.low.z) + gap_between(other.high.z, low.z);
    return x * x + y * y + z * z <= steps * steps;
  }
};

/// All that is needed to turn a distance into a time. Distances are in the steps of
/// geometry/points.hpp. The table must be in the memory of whichever device reads it.
struct Pace {
  /// This is 1 / diameter^2 of the Earth, in steps, or 0 on a plane.
  float curvature = 0;
  /// Whether some zones are farther apart than short_arc_steps.
  bool is_global = false;
  /// The pace over the last fraction of a kilometre, or over all the way if there is no table.
  float seconds_per_step = 0;
  /// The time for each whole number of kilometres. It is null if there is a single speed.
  const float* kilometre_seconds = nullptr;
};

/// Returns asin(s) / s, given s^2 <= 1/4.
CITYTIES_SHARED float arcsine_ratio(float s2) {
  float sum = 6435.0F / 557056;
  sum = std::fma(sum, s2, 143.0F / 10240);
  sum = std::fma(sum, s2, 231.0F / 13312);
  sum = std::fma(sum, s2, 63.0F / 2816);
  sum = std::fma(sum, s2, 35.0F / 1152);
  sum = std::fma(sum, s2, 5.0F / 112);
  sum = std::fma(sum, s2, 3.0F / 40);
  sum = std::fma(sum, s2, 1.0F / 6);
  return std::fma(sum, s2, 1.0F);
}

/// Up to 1,000 km, two terms of the arcsine's series give an arc exactly in single precision.
inline constexpr float short_arc_steps = 1e6F * steps_per_metre;

/// Turns a straight chord c through the Earth into the arc over it, D asin(c / D), where D is the
/// diameter.
template <bool Global>
CITYTIES_SHARED float steps_between(Point from, Point to, float curvature) {
  const auto x = static_cast<float>(to.x - from.x);
  const auto y = static_cast<float>(to.y - from.y);
  const auto z = static_cast<float>(to.z - from.z);
  const float squared = std::fma(x, x, std::fma(y, y, z * z));
  const float chord = std::sqrt(squared);
  const float s2 = squared * curvature;
  const float short_arc = std::fma(chord * s2, std::fma(s2, 3.0F / 40, 1.0F / 6), chord);
  if constexpr (!Global) {
    return short_arc;
  } else {
    if (s2 <= 0.25F) {
      return chord <= short_arc_steps ? short_arc : chord * arcsine_ratio(s2);
    }
    // The series converges slowly here, so use asin(s) = pi/2 - 2 asin(sqrt((1 - s) / 2)).
    const float half = s2 < 1 ? (1 - std::sqrt(s2)) / 2 : 0.0F;
    return (1.57079637F - 2 * std::sqrt(half) * arcsine_ratio(half)) / std::sqrt(curvature);
  }
}

/// Rounding may add this share, two units of a float's last bit, to a distance or time that is
/// really whole.
inline constexpr float rounding_slack = 0x1p-22F;

template <bool Table>
CITYTIES_SHARED float seconds_for(float steps, const Pace& pace) {
  if constexpr (Table) {
    constexpr float kilometre = 1000.0F * steps_per_metre;
    const auto whole = static_cast<std::int32_t>(steps * ((1 + rounding_slack) / kilometre));
    const float fraction = std::fma(static_cast<float>(whole), -kilometre, steps);
    return std::fma(fraction, pace.seconds_per_step, pace.kilometre_seconds[whole]);
  } else {
    return steps * pace.seconds_per_step;
  }
}

/// Rounds a trip up to whole seconds.
CITYTIES_SHARED std::uint32_t whole_seconds(float seconds) {
  return static_cast<std::int32_t>(std::ceil(seconds * (1 - rounding_slack)));
}

/// Calls function.template operator()<Global, Table>() with the flags that the pace needs.
template <class Function>
decltype(auto) with_pace_flags(const Pace& pace, Function&& function) {
  const bool has_table = pace.kilometre_seconds != nullptr;
  if (pace.is_global) {
    return has_table ? function.template operator()<true, true>()
                     : function.template operator()<true, false>();
  }
  return has_table ? function.template operator()<false, true>()
                   : function.template operator()<false, false>();
}

/// A speed model in host memory.
struct SpeedModel {
  /// The zones' positions. Each axis has its own array, so that loads are vectorised and coalesced.
  std::vector<std::int32_t> x;
  std::vector<std::int32_t> y;
  std::vector<std::int32_t> z;
  /// The bounding box of each patch of zones.
  std::vector<Box> patches{};
  std::vector<float> kilometre_seconds{};
  /// The pointer to the table is left null here. host_pace fills it in.
  Pace pace{};

  [[nodiscard]] Point point(std::uint32_t zone) const { return {x[zone], y[zone], z[zone]}; }

  [[nodiscard]] Box box_around(Range zones) const {
    Box box{point(zones.begin), point(zones.begin)};
    for (std::uint32_t zone = zones.begin; zone < zones.end; ++zone) {
      box.include(point(zone));
    }
    return box;
  }

  [[nodiscard]] Pace host_pace() const {
    Pace with_table = pace;
    with_table.kilometre_seconds = kilometre_seconds.empty() ? nullptr : kilometre_seconds.data();
    return with_table;
  }

  /// Returns the greatest distance that can be covered in that many seconds. A longer trip may use
  /// a faster speed and take less time, so every whole number of kilometres is tried.
  [[nodiscard]] float farthest_steps(double seconds) const {
    constexpr double kilometre = 1000.0 * steps_per_metre;
    double steps = seconds / pace.seconds_per_step;
    for (std::size_t whole = 0; whole < kilometre_seconds.size(); ++whole) {
      if (const double left = seconds + 1 - kilometre_seconds[whole]; left >= 0) {
        steps = static_cast<double>(whole) * kilometre +
                std::fmin(left / pace.seconds_per_step, kilometre);
      }
    }
    return static_cast<float>(std::fmin(steps * 1.0001 + 1, 1e18));
  }
};

}  // namespace cityties
