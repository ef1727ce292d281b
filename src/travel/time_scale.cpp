#include "travel/time_scale.hpp"

#include <algorithm>

namespace cityties {

double TimeScale::limit_for(Duration budget) const {
  if (is_ticks(type)) {
    const Duration::rep ticks = budget * steps_per_unit / unit;
    return std::min(static_cast<double>(ticks), largest);
  }
  // A single correctly rounded division makes a budget of 145.8min the very number that "145.8" in
  // a file is read as.
  const double units = static_cast<double>(budget.count()) / static_cast<double>(unit.count());
  return std::min(type == TimeType::float32 ? static_cast<float>(units) : units, largest);
}

double TimeScale::to_minutes(double value) const {
  constexpr Duration minute = std::chrono::minutes(1);
  if (unit >= minute) {
    return value * cityties::to_minutes(unit) / steps_per_unit;
  }
  return value /
         (steps_per_unit * static_cast<double>(minute.count()) / static_cast<double>(unit.count()));
}

void TimeScale::to_minutes(const void* times, double limit, std::span<double> minutes) const {
  with_time_type(type, [&]<class Time>(Time) {
    for (std::size_t i = 0; i < minutes.size(); ++i) {
      const Time time = static_cast<const Time*>(times)[i];
      minutes[i] = time <= limit ? to_minutes(time) : no_way<double>;
    }
  });
}

}  // namespace cityties
