#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <variant>
#include <vector>

#include "cityties/stored_times.hpp"

namespace cityties {

/// Holds the times given so far from one origin. They are a list while there are few, and an array
/// indexed by destination once that is smaller. They take 16 bits each for as long as all are small
/// whole numbers.
class PairRow {
 public:
  /// Among 16-bit times, this marks a destination that has not been given.
  static constexpr std::uint16_t not_given = 65'534;

  /// What a row needs to know but does not store: the number of zones, to size itself, and its
  /// origin, to name a pair that is refused.
  struct RowInfo {
    std::uint32_t origin;
    std::uint32_t zones;
  };

  explicit PairRow(std::pmr::memory_resource* memory)
      : destinations_(memory), times_(std::pmr::vector<std::uint16_t>(memory)) {}

  void add(RowInfo info, std::span<const std::uint32_t> destinations,
           std::span<const double> times);

  /// Sorts a list and drops its repeats. Nothing may be added afterwards.
  void finish(RowInfo info);

  [[nodiscard]] bool empty() const;
  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] bool is_list() const { return !destinations_.empty() || empty(); }

  /// Returns the destination of each time, if the row is a list.
  [[nodiscard]] std::span<const std::uint32_t> destinations() const { return destinations_; }

  /// Returns `count` stored times, starting at index `first`. A missing time is no_way or NaN.
  [[nodiscard]] Numbers times(std::size_t first, std::size_t count) const;
  [[nodiscard]] std::size_t size() const;

 private:
  void widen();
  void index_by_destination(RowInfo info);

  std::pmr::vector<std::uint32_t> destinations_;
  std::variant<std::pmr::vector<std::uint16_t>, std::pmr::vector<double>> times_;
};

}  // namespace cityties
