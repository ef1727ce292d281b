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
  /// At most group_rows.
  Range origins;
  Range destinations;
  /// A reader may leave out blocks in which every time is longer than this.
  double limit = std::numeric_limits<double>::infinity();
};

using BlockVisitor = std::function<void(const TimeBlock&)>;

/// One thread's access to a travel source.
class RowReader {
 public:
  virtual ~RowReader() = default;

  /// Shows `visit` the requested times, in blocks of rising destinations.
  virtual void read(const RowRequest& request, const BlockVisitor& visit) = 0;

  /// Memory that the next origins' times will come from, which is worth fetching meanwhile.
  [[nodiscard]] virtual std::span<const std::byte> upcoming() const { return {}; }
};

using ReaderFactory = std::function<std::unique_ptr<RowReader>()>;

/// Writes the requested rows whole, one after another, with no_way where the reader gave nothing.
void read_whole_rows(RowReader& reader, TimeType type, const RowRequest& request, void* rows);

}  // namespace cityties::cpu
