#pragma once

#include "cityties/ties.hpp"
#include "ties/crowd.hpp"

namespace cityties {

enum class Incoming : bool { skip, count };

/// count_ties for any crowd. With Incoming::skip, those ties are left 0.
Ties count_crowd_ties(const Context& context, const TravelTimes& times, Crowd crowd,
                      const TieOptions& options, Incoming incoming);

}  // namespace cityties
