#pragma once

// Lets a program supply travel times of its own, such as those of another router, without ever
// holding the whole matrix.

#include <cstddef>
#include <memory>
#include <span>

#include "cityties/context.hpp"
#include "cityties/duration.hpp"
#include "cityties/travel.hpp"

namespace cityties {

/// A travel-time matrix that is computed one row at a time. A row holds the times from one origin
/// to every zone. Derive from this class, and pass an instance to times_from_rows.
class RowSource {
 public:
  virtual ~RowSource() = default;

  [[nodiscard]] virtual std::size_t zones() const = 0;

  /// Returns the time that a value of 1 stands for, such as one minute.
  [[nodiscard]] virtual Duration unit() const = 0;

  /// Writes the time from `origin` to each zone into `times`, which has zones() elements.
  ///
  /// NaN and infinity mean that there is no way, and every element starts as NaN. For the origin
  /// itself they mean a time of 0. No time may be negative.
  ///
  /// This is called from several threads at once, in any order, and more than once for each origin.
  /// It must give the same times on every call. An exception from it ends the job and reaches the
  /// job's caller.
  virtual void write_row(std::size_t origin, std::span<double> times) const = 0;
};

/// Returns travel times that work with every analysis on either device, and keep `rows` alive.
///
/// Every row is read once here, to refuse negative times with a PairError and to learn whether the
/// times are round enough for the faster way of ranking. No row is kept, so each analysis reads
/// them again.
TravelTimes times_from_rows(const Context& context, std::shared_ptr<const RowSource> rows);

}  // namespace cityties
