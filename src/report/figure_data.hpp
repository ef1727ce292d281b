#pragma once

// Figures as JSON that is safe inside a script element. Arrays of numbers are base64, which is
// smaller than digits and much quicker to write.

#include <span>
#include <string>

#include "report/figures.hpp"

namespace cityties::report {

std::string to_json(std::span<const Chart> charts);
std::string to_json(const Zones& zones);
std::string to_json(const MapGroup& group);

}  // namespace cityties::report
