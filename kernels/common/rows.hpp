#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "core/host_device.hpp"

namespace cityties {

/// The type in which times reach the kernels. A tick is one step of a regular grid, such as a
/// second or a tenth of a minute. Ticks are whole numbers, so they can be ranked by counting.
enum class TimeType : std::uint8_t { ticks16, ticks32, float32, float64 };

/// Calls `function` with a zero of the C++ type that `type` names.
template <class Function>
decltype(auto) with_time_type(TimeType type, Function&& function) {
  switch (type) {
    case TimeType::ticks16:
      return function(std::uint16_t{});
    case TimeType::ticks32:
      return function(std::uint32_t{});
    case TimeType::float32:
      return function(float{});
    default:
      return function(double{});
  }
}

inline bool is_ticks(TimeType type) {
  return type == TimeType::ticks16 || type == TimeType::ticks32;
}

inline std::size_t size_of(TimeType type) {
  return with_time_type(type, [](auto time) { return sizeof(time); });
}

/// The time of a pair that has no way between its zones. Kernels test `time <= limit`, so NaN works
/// as well.
template <class Time>
inline constexpr Time no_way =
    std::numeric_limits<Time>::has_infinity ? std::numeric_limits<Time>::infinity()
                                            : std::numeric_limits<Time>::max();

/// The times from some consecutive origins to the destinations `columns`.
struct TimeBlock {
  const void* data = nullptr;
  /// The number of elements from one origin's times to the next origin's.
  std::size_t stride = 0;
  Range columns;

  /// Returns one origin's times. Element 0 is the time to `columns.begin`.
  template <class Time>
  [[nodiscard]] CITYTIES_SHARED const Time* row(std::uint32_t index) const {
    return static_cast<const Time*>(data) + index * stride;
  }
};

}  // namespace cityties
