#pragma once

#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>

#include "core/text.hpp"

namespace cityties {

/// A number and whatever follows it, such as "2.5 h" or "8GB".
struct Quantity {
  double amount;
  std::string unit;  ///< The unit is in lower case.
};

/// Splits text into a number and its unit. Returns nothing unless it starts with a finite number
/// that is not negative.
inline std::optional<Quantity> parse_quantity(std::string_view text) {
  text = trim(text);
  double amount = 0;
  const char* end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), end, amount);
  if (error != std::errc{} || !std::isfinite(amount) || amount < 0) {
    return std::nullopt;
  }
  return Quantity{.amount = amount, .unit = lowercase(trim({rest, end}))};
}

}  // namespace cityties
