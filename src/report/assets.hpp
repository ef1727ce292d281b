#pragma once

#include <array>
#include <string_view>

namespace cityties::report {

std::string_view style_sheet();

/// plotly.js, then ours.
std::array<std::string_view, 4> scripts();

}  // namespace cityties::report
