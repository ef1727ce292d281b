#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <span>

#include "common/rows.hpp"

namespace cityties::cpu {

/// The most origins that are read, and ranked by counting, together.
inline constexpr std::uint32_t group_rows = 4;

/// A thread takes this many consecutive origins at a time.
inline constexpr std::uint32_t task_rows = 16;

struct RowRequest {
  /// There may be at most group_rows origins.
  Range origins;
  Range destinations;
  /// A reader may leave out blocks in which every time is longer than this.
  double limit = std::numeric_limits<double>::infinity();
};

using BlockVisitor = std::function<void(const TimeBlock&)>;

/// Reads the rows of a travel source for one thread.
class RowReader {
 public:
  virtual ~RowReader() = default;

  /// Calls `visit` with the requested times, in blocks of rising destinations.
  virtual void read(const RowRequest& request, const BlockVisitor& visit) = 0;

  /// Returns the memory that the next origins' times will come from, which the caller may prefetch.
  [[nodiscard]] virtual std::span<const std::byte> upcoming() const { return {}; }
};

using ReaderFactory = std::function<std::unique_ptr<RowReader>()>;

/// Writes the requested rows whole, one after another, with no_way where the reader gave nothing.
void read_whole_rows(RowReader& reader, TimeType type, const RowRequest& request, void* rows);

}  // namespace cityties::cpu
