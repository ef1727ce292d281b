#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "travel/source.hpp"

namespace cityties {

/// One thread's access to whole rows of a source, for checks and maps. Each result lasts until the
/// next call.
class SingleRows {
 public:
  /// The source must outlive this.
  explicit SingleRows(const TravelSource& source);

  /// [destination], with infinity where there is no way.
  std::span<const double> minutes_from(std::uint32_t origin);

  /// [destination]: 1 where the trip takes no longer than the budget, and otherwise 0.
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
