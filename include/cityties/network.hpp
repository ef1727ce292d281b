#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "cityties/context.hpp"
#include "cityties/places.hpp"
#include "cityties/travel.hpp"

namespace cityties {

inline constexpr double walking_km_per_hour = 4;
inline constexpr double max_link_seconds = 1e6;

/// A link in one direction. Among parallel links the fastest counts, and 0 is a valid time.
struct Link {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  double seconds = 0;
};

struct Network {
  std::size_t nodes = 0;
  std::vector<Link> links{};
  /// The places of the nodes. They are needed only if zones walk to the network.
  Places places{};
};

/// Where a zone joins a network. The walk is made at both ends of a trip.
struct Attachment {
  std::uint32_t node = 0;
  double walk_seconds = 0;
};

/// Joins each place to the nearest node of the largest strongly connected component.
std::vector<Attachment> attach_by_walking(const Network& network, const Places& places);

/// Returns the times of the fastest trips between zones, rounded up to whole seconds. They are
/// computed when needed and never stored. A zone's time to itself is 0.
TravelTimes network_times(const Context& context, const Network& network,
                          std::span<const Attachment> zones);

}  // namespace cityties
