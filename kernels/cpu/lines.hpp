#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "common/lines.hpp"
#include "cpu/rows.hpp"

namespace cityties::cpu {

/// Returns a reader that gives the better of the base's time and the trip by rail. The trips must
/// outlive it.
std::unique_ptr<RowReader> make_rail_reader(const RailTrips& trips, const ReaderFactory& base);

/// Replaces each row of times to board at the stations with the times to arrive at them:
/// arrive[u] = min over s of board[s] + ride[s][u]. `rides` is in tiles, as RailTrips::onward is.
void ride(std::span<float> rows, std::span<const float> rides, std::size_t stations);

}  // namespace cityties::cpu
