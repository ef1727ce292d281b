#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "travel/source.hpp"

namespace cityties {

/// values[chosen[0]], values[chosen[1]], ...
template <class Values>
auto pick(const Values& values, std::span<const std::uint32_t> chosen) {
  std::vector<std::ranges::range_value_t<Values>> picked;
  picked.reserve(chosen.size());
  for (const std::uint32_t index : chosen) {
    picked.push_back(values[index]);
  }
  return picked;
}

/// The chosen zones of any source, picked out of its whole rows.
std::shared_ptr<const TravelSource> select_from_rows(std::shared_ptr<const TravelSource> source,
                                                     std::span<const std::uint32_t> chosen);

}  // namespace cityties
