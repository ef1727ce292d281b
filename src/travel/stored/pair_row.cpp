#include "travel/stored/pair_row.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <type_traits>
#include <utility>

#include "common/rows.hpp"
#include "travel/stored/time_statistics.hpp"

namespace cityties {
namespace {

using Narrow = std::uint16_t;

/// Returns the marker for a pair that has not been given. It differs from no_way, which marks a
/// pair that was given as unreachable.
template <class Time>
Time encode(double time) {
  return time < no_way<double> ? static_cast<Time>(time) : no_way<Time>;
}

template <class Time>
constexpr Time blank() {
  if constexpr (std::is_same_v<Time, Narrow>) {
    return PairRow::not_given;
  } else {
    return std::numeric_limits<double>::quiet_NaN();
  }
}

bool is_blank(Narrow time) {
  return time == PairRow::not_given;
}

bool is_blank(double time) {
  return std::isnan(time);
}

bool fits_narrow(double time) {
  return time < PairRow::not_given ? static_cast<std::int32_t>(time) == time
                                   : !(time < no_way<double>);
}

template <class Time>
[[noreturn]] void refuse_repeat(std::uint32_t origin, std::uint32_t destination, Time first,
                                Time second) {
  const auto name = [](Time time) { return time == no_way<Time> ? "none" : fmt::to_string(time); };
  throw PairError(origin, destination,
                  fmt::format("is given twice with different times, {} and {}. Keep one row per "
                              "pair: one departure time, percentile and scenario.",
                              name(std::min(first, second)), name(std::max(first, second))));
}

template <class Time>
void set_time(Time* row, std::uint32_t origin, std::uint32_t destination, Time time) {
  const Time earlier = std::exchange(row[destination], time);
  if (!is_blank(earlier) && earlier != time) {
    refuse_repeat(origin, destination, earlier, time);
  }
}

}  // namespace

void PairRow::add(RowInfo info, std::span<const std::uint32_t> destinations,
                  std::span<const double> times) {
  bool narrow = true;
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (times[i] < 0) {
      refuse_negative(info.origin, destinations[i], times[i]);
    }
    narrow = narrow && fits_narrow(times[i]);
  }
  if (!narrow) {
    widen();
  }
  const auto append = [&]<class Time>(std::pmr::vector<Time>& row) {
    // A list gives way to a whole row at half the row's size, because a growing vector may hold as
    // much again in reserve.
    const std::size_t list_bytes = (row.size() + times.size()) * (sizeof(Time) + 4);
    if (is_list() && 2 * list_bytes < info.zones * sizeof(Time)) {
      destinations_.insert(destinations_.end(), destinations.begin(), destinations.end());
      std::ranges::transform(times, std::back_inserter(row), encode<Time>);
      return;
    }
    if (is_list()) {
      index_by_destination(info);
    }
    for (std::size_t i = 0; i < times.size(); ++i) {
      set_time(row.data(), info.origin, destinations[i], encode<Time>(times[i]));
    }
  };
  std::visit(append, times_);
}

void PairRow::widen() {
  if (const auto* narrow = std::get_if<std::pmr::vector<Narrow>>(&times_)) {
    std::pmr::vector<double> wide(narrow->size(), narrow->get_allocator());
    std::ranges::transform(*narrow, wide.begin(), [](Narrow time) -> double {
      if (is_blank(time)) {
        return blank<double>();
      }
      return time == no_way<Narrow> ? no_way<double> : time;
    });
    times_ = std::move(wide);
  }
}

void PairRow::index_by_destination(RowInfo info) {
  const auto spread = [&]<class Time>(std::pmr::vector<Time>& list) {
    std::pmr::vector<Time> row(info.zones, blank<Time>(), list.get_allocator());
    for (std::size_t i = 0; i < list.size(); ++i) {
      set_time(row.data(), info.origin, destinations_[i], list[i]);
    }
    list = std::move(row);
  };
  std::visit(spread, times_);
  destinations_ = std::pmr::vector<std::uint32_t>(destinations_.get_allocator());
}

void PairRow::finish(RowInfo info) {
  const auto sort_list = [&]<class Time>(std::pmr::vector<Time>& list) {
    std::vector<std::pair<std::uint32_t, Time>> pairs(list.size());
    for (std::size_t i = 0; i < list.size(); ++i) {
      pairs[i] = {destinations_[i], list[i]};
    }
    std::ranges::sort(pairs);
    list.clear();
    destinations_.clear();
    for (const auto& [destination, time] : pairs) {
      if (list.empty() || destinations_.back() != destination) {
        destinations_.push_back(destination);
        list.push_back(time);
      } else if (list.back() != time) {
        refuse_repeat(info.origin, destination, list.back(), time);
      }
    }
  };
  if (std::ranges::adjacent_find(destinations_, std::greater_equal{}) != destinations_.end()) {
    std::visit(sort_list, times_);
  }
  if (auto* narrow = std::get_if<std::pmr::vector<Narrow>>(&times_)) {
    for (Narrow& time : *narrow) {
      time = is_blank(time) ? no_way<Narrow> : time;
    }
  }
}

std::size_t PairRow::size() const {
  return std::visit([](const auto& row) { return row.size(); }, times_);
}

bool PairRow::empty() const {
  return size() == 0;
}

std::size_t PairRow::bytes() const {
  const auto bytes_of = []<class T>(const std::pmr::vector<T>& row) {
    return row.capacity() * sizeof(T);
  };
  return bytes_of(destinations_) + std::visit(bytes_of, times_);
}

Numbers PairRow::times(std::size_t first, std::size_t count) const {
  return std::visit([&](const auto& row) { return Numbers(std::span(row).subspan(first, count)); },
                    times_);
}

}  // namespace cityties
