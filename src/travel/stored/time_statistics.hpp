#pragma once

// Times that a user supplies are scanned once before they are used. The statistics decide the type
// in which the kernels get the times, and serve the checks on the input.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "cityties/stored_times.hpp"
#include "cpu/stored_times.hpp"
#include "travel/source.hpp"

namespace cityties {

/// The times from one zone, as they were supplied.
struct SuppliedRow {
  Numbers values;
  /// If the row is a list, this has the destination of each value, in rising order.
  std::optional<std::span<const std::uint32_t>> destinations{};
  /// Keeps the values alive, if nothing else does.
  std::shared_ptr<const void> owner{};
};

struct SuppliedStatistics {
  cpu::TimeStatistics totals;
  std::vector<ZoneTimes> by_zone;
  /// The first row that has a negative time.
  std::optional<std::uint32_t> negative_row{};
};

/// Scans all the rows, calling `row_at` once for each zone on several threads. `markers` are values
/// that mean there is no way.
SuppliedStatistics gather_statistics(const Context& context, std::uint32_t zones,
                                     std::span<const double> markers,
                                     const std::function<SuppliedRow(std::uint32_t)>& row_at);

Numbers slice(const Numbers& values, std::size_t offset, std::size_t count);

/// Chooses the narrowest type that holds all the times exactly.
TimeScale choose_scale(const cpu::TimeStatistics& statistics, Duration unit, bool single_precision);

[[noreturn]] void refuse_negative(std::uint32_t origin, std::uint32_t destination, double time);

StoredTimes describe(const std::shared_ptr<const TravelSource>& source,
                     SuppliedStatistics statistics);

/// Sets the time of a zone to itself to 0 if the row gives none.
void default_own_time(TimeType type, std::uint32_t origin, Range destinations, void* row);

}  // namespace cityties
