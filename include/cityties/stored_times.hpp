#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "cityties/context.hpp"
#include "cityties/duration.hpp"
#include "cityties/error.hpp"
#include "cityties/travel.hpp"

namespace cityties {

/// An IEEE 754 half-precision number, as NumPy's float16.
struct Half {
  std::uint16_t bits;
};

template <class... Element>
using SpanOfAny = std::variant<std::span<const Element>...>;

/// A view of an array whose elements have any of the usual numeric types.
using Numbers = SpanOfAny<std::uint8_t, std::int8_t, std::uint16_t, std::int16_t, std::uint32_t,
                          std::int32_t, std::uint64_t, std::int64_t, Half, float, double>;

/// A square matrix in the caller's memory, with origins as rows. NaN, infinity and an integer
/// type's maximum mean that there is no way; on the diagonal they mean a time of 0.
struct MatrixView {
  Numbers values;
  std::size_t zones = 0;
  /// The time that a value of 1 stands for.
  Duration unit{};
  bool column_major = false;
  /// Further values that mean there is no way, such as -1 or 999999.
  std::vector<double> unreachable{};
  /// This is held for as long as the times are in use. Without it, the caller must keep `values`
  /// alive.
  std::shared_ptr<const void> owner{};
};

/// Says which of a zone's times were supplied.
struct ZoneTimes {
  bool to_others = false;
  bool from_others = false;
  bool to_itself = false;
  /// The numbers of trips to and from other zones that take no time. Past 511 zones, the second is
  /// estimated from a sample of the origins.
  std::uint32_t zeros_to_others = 0;
  std::uint32_t zeros_from_others = 0;
};

/// Times that a user supplied, with statistics from one scan over them.
struct StoredTimes {
  TravelTimes times;
  std::uint64_t pairs_present = 0;
  /// The number of pairs of different zones that have no time.
  std::uint64_t pairs_missing = 0;
  /// The number of zones that have no time to themselves. That time is then taken as 0.
  std::uint64_t own_times_missing = 0;
  Duration largest{};
  /// The largest time as it was supplied, in the times' own unit.
  double largest_value = 0;
  std::vector<ZoneTimes> by_zone{};
};

/// Reports a fault in the time of one pair. It carries the zones' indices, so that a caller who
/// knows their names can say which they are.
class PairError : public InputError {
 public:
  PairError(std::uint32_t origin, std::uint32_t destination, const std::string& fault);

  std::uint32_t origin;
  std::uint32_t destination;
  std::string fault;
};

/// Checks the matrix and learns whether its times lie on a grid. Nothing is copied.
StoredTimes stored_matrix(const Context& context, MatrixView matrix);

/// Gathers the times of pairs that come in any order, in memory proportional to their number.
class PairTable {
 public:
  PairTable(const Context& context, std::size_t zones, Duration unit);
  PairTable(const PairTable&) = delete;
  PairTable& operator=(const PairTable&) = delete;
  ~PairTable();

  /// May be called from many threads at once. NaN and infinity mean that there is no way.
  /// A pair may be repeated only with the same time.
  void add(std::span<const std::uint32_t> origins, std::span<const std::uint32_t> destinations,
           std::span<const double> times);

  /// Whether any pair added so far starts from the zone.
  [[nodiscard]] bool is_origin(std::size_t zone) const;

  [[nodiscard]] StoredTimes finish() &&;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cityties
