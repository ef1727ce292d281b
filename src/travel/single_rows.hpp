#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "travel/source.hpp"

namespace cityties {

/// Reads whole rows of a source one at a time on one thread, for checks and maps. Each result lasts
/// until the next call.
class SingleRows {
 public:
  /// The source must outlive this.
  explicit SingleRows(const TravelSource& source);

  /// Returns the minutes to each destination, with infinity where there is no way.
  std::span<const double> minutes_from(std::uint32_t origin);

  /// Returns 1 for each destination that can be reached within the budget, and 0 for the others.
  std::span<const std::uint8_t> in_reach_from(std::uint32_t origin, Duration budget = max_duration);

 private:
  void read(std::uint32_t origin);

  const TravelSource& source_;
  std::unique_ptr<cpu::RowReader> reader_;
  std::vector<std::byte> row_;
  std::vector<double> minutes_;
  std::vector<std::uint8_t> in_reach_;
};

}  // namespace cityties
