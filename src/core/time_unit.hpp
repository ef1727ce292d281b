#pragma once

#include <optional>
#include <string_view>

#include "cityties/duration.hpp"

namespace cityties {

/// Returns the unit that a lower-case word such as "sec" or "minutes" names, if any.
std::optional<Duration> find_time_unit(std::string_view word);

}  // namespace cityties
