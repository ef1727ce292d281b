#pragma once

// Computed travel times the slow, obvious way, in double precision and unrounded.

#include <span>

#include "cityties/lines.hpp"
#include "cityties/network.hpp"
#include "cityties/places.hpp"
#include "reference/ties.hpp"

namespace cityties::reference {

/// By the haversine formula, or Pythagoras.
double metres_apart(const Places& from, std::size_t a, const Places& to, std::size_t b);

Matrix speed_seconds(const Places& places, std::span<const double> km_per_hour);

/// By plain Dijkstra, with no queue.
Matrix network_seconds(const Network& network, std::span<const Attachment> zones);

/// Trips by rail alone, trying every pair of stations for every pair of zones.
Matrix rail_seconds(const Matrix& base_seconds, const Places& zones, const RailLines& lines);

/// Rounds up to whole seconds.
Matrix to_minutes(Matrix seconds);

}  // namespace cityties::reference
