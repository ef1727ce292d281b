#include "travel/survey.hpp"

#include <cmath>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"

namespace cityties {

PairError::PairError(std::uint32_t origin, std::uint32_t destination, const std::string& fault)
    : InputError(
          fmt::format("The pair from {} to {} (counting from 0) {}", origin, destination, fault)),
      origin(origin),
      destination(destination),
      fault(fault) {}

cpu::Survey survey_rows(const Context& context, std::uint32_t rows,
                        const std::function<void(std::uint32_t, cpu::Survey&)>& add_row) {
  constexpr std::size_t chunk_rows = 256;
  const int threads = thread_count(context);
  std::vector<cpu::Survey> surveys(threads);
  parallel_chunks(threads, rows, chunk_rows,
                  [&](std::uint32_t begin, std::uint32_t end, std::size_t thread) {
                    cpu::Survey survey = surveys[thread];
                    for (std::uint32_t row = begin; row < end; ++row) {
                      add_row(row, survey);
                    }
                    surveys[thread] = survey;
                    if (thread == 0) {
                      report_progress(context, "Checking times", 1.0 * begin / rows);
                    }
                  });
  cpu::Survey whole;
  for (const cpu::Survey& survey : surveys) {
    whole.merge(survey);
  }
  return whole;
}

TimeScale choose_scale(const cpu::Survey& survey, Duration unit, bool single_precision) {
  if (unit <= Duration::zero() || unit > max_duration) {
    refuse("The times have no unit. Say what a value of 1 stands for.");
  }
  // Past this, a time's product with the steps might not round to the right tick.
  const double most_ticks = single_precision ? 0x1p22 : 0x1p30;
  const double ticks = std::round(survey.largest * survey.steps_per_unit);
  if (survey.steps_per_unit == 0 || ticks > most_ticks) {
    return {.type = single_precision ? TimeType::float32 : TimeType::float64,
            .unit = unit,
            .largest = survey.largest};
  }
  return {.type = ticks < no_way<std::uint16_t> ? TimeType::ticks16 : TimeType::ticks32,
          .unit = unit,
          .steps_per_unit = survey.steps_per_unit,
          .largest = ticks};
}

void refuse_negative(std::uint32_t origin, std::uint32_t destination, double time) {
  throw PairError(origin, destination,
                  fmt::format("has the negative time {0}. If that means there is no way, add "
                              "--unreachable={0}.",
                              time));
}

StoredTimes describe(const std::shared_ptr<const TravelSource>& source, const cpu::Survey& survey,
                     std::uint64_t own_times) {
  const std::uint64_t zones = source->zones();
  const std::uint64_t between_zones = survey.present - own_times;
  if (between_zones > 0 && survey.largest == 0) {
    refuse("Every time is 0. Check that these are travel times, and that the router wrote them.");
  }
  const double minutes = source->scale().to_minutes(source->scale().largest);
  const std::chrono::duration<double, std::ratio<60>> largest(
      std::min(minutes, to_minutes(max_duration)));
  return {.times = TravelTimes(source),
          .pairs_present = survey.present,
          .pairs_missing = zones * (zones - 1) - between_zones,
          .own_times_missing = zones - own_times,
          .largest = std::chrono::round<Duration>(largest)};
}

void default_own_time(TimeType type, std::uint32_t origin, Range destinations, void* row) {
  if (destinations.contains(origin)) {
    with_time_type(type, [&]<class Time>(Time) {
      Time& own = static_cast<Time*>(row)[origin - destinations.begin];
      own = own < no_way<Time> ? own : Time{0};
    });
  }
}

}  // namespace cityties
