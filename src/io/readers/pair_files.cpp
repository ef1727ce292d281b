#include "io/readers/pair_files.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>

#include "core/refuse.hpp"
#include "core/vectors.hpp"
#include "io/formats/numbers.hpp"
#include "io/readers/id_checks.hpp"

namespace cityties::io {

void UnusedOptions::add(const std::string& option, const std::string& why) {
  if (!are_shared) {
    refuse("{} Drop `{}`.", why, option);
  }
  names.push_back(option);
}

std::span<const double> router_markers() {
  constexpr double r5 = 2'147'483'647;
  constexpr double pandana = 4'294'967.295;
  static constexpr std::array<double, 4> markers{r5, static_cast<float>(r5), pandana,
                                                 static_cast<float>(pandana)};
  return markers;
}

PairReading::PairReading(const Context& context, const IdIndex& zones,
                         const TimesFileOptions& options)
    : context(context),
      zones(zones),
      options(options),
      strangers(options.zones_are_subset ? Strangers::allow : Strangers::refuse) {
  for (const double marker : options.unreachable) {
    markers_.push_back(marker);
    // A column of float32 holds the nearest value that it can.
    const auto single = static_cast<float>(std::clamp<double>(marker, -FLT_MAX, FLT_MAX));
    if (as_written(single) != marker) {
      markers_.push_back(as_written(single));
    }
  }
}

void PairReading::clear_markers(std::span<double> times) const {
  const auto clear = [&](double marker) {
    for (double& time : times) {
      time = time == marker ? HUGE_VAL : time;
    }
  };
  std::ranges::for_each(markers_, clear);
  // One pass shows whether any time is large enough to be a router's.
  const double least = std::ranges::min(router_markers());
  const auto is_large = [least](double time) { return time >= least && time < HUGE_VAL; };
  if (std::ranges::count_if(times, is_large) > 0) {
    std::ranges::for_each(router_markers(), clear);
  }
}

void PairReading::check_passed_over(const Input& file, std::span<const std::string> ids) const {
  if (strangers == Strangers::allow) {
    std::vector<std::string> unknown(ids.begin(), ids.end());
    std::erase_if(unknown,
                  [&](const std::string& id) { return zones.find(id) != IdIndex::unknown; });
    std::ranges::sort(unknown);
    check_strangers(context, file, unknown, zones.ids(), "the zones");
  }
}

void PairReading::add_row(std::uint32_t origin, std::span<const std::uint32_t> destinations,
                          std::span<double> times, PairTable& pairs) const {
  if (origin == IdIndex::unknown) {
    return;
  }
  clear_markers(times);
  if (strangers == Strangers::refuse) {
    pairs.add(std::vector(times.size(), origin), destinations, times);
    return;
  }
  std::vector<std::uint32_t> kept = indices_below(times.size());
  std::erase_if(kept, [&](std::size_t column) { return destinations[column] == IdIndex::unknown; });
  pairs.add(std::vector(kept.size(), origin), pick(destinations, kept), pick(times, kept));
}

}  // namespace cityties::io
