#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "travel/source.hpp"

namespace cityties {

/// The chosen zones of any source, picked out of its whole rows.
std::shared_ptr<const TravelSource> select_from_rows(std::shared_ptr<const TravelSource> source,
                                                     std::span<const std::uint32_t> chosen);

}  // namespace cityties
