#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "travel/source.hpp"

namespace cityties {

/// Returns the times among the chosen zones. It works for any source, by reading whole rows and
/// picking from them.
std::shared_ptr<const TravelSource> select_from_rows(std::shared_ptr<const TravelSource> source,
                                                     std::span<const std::uint32_t> chosen);

}  // namespace cityties
