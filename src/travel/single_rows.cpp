#include "travel/single_rows.hpp"

#include <algorithm>

namespace cityties {

SingleRows::SingleRows(const TravelSource& source)
    : source_(source),
      reader_(source.reader()),
      row_(size_of(source.scale().type) * source.zones()) {}

void SingleRows::read(std::uint32_t origin) {
  read_whole_rows(*reader_, source_.scale().type, {{origin, origin + 1}, {0, source_.zones()}},
                  row_.data());
}

std::span<const double> SingleRows::minutes_from(std::uint32_t origin) {
  read(origin);
  minutes_.resize(source_.zones());
  source_.scale().to_minutes(row_.data(), source_.scale().largest, minutes_);
  return minutes_;
}

std::span<const std::uint8_t> SingleRows::in_reach_from(std::uint32_t origin, Duration budget) {
  read(origin);
  in_reach_.resize(source_.zones());
  with_time_type(source_.scale().type, [&]<class Time>(Time) {
    const auto limit = static_cast<Time>(source_.scale().limit_for(budget));
    const std::span times(reinterpret_cast<const Time*>(row_.data()), in_reach_.size());
    std::ranges::transform(times, in_reach_.begin(), [limit](Time time) { return time <= limit; });
  });
  return in_reach_;
}

}  // namespace cityties
