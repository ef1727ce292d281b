#include "io/readers/calendar.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <string>

#include "core/text.hpp"

namespace cityties::io {
namespace {

std::optional<int> whole_number(std::string_view text) {
  int value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(value)
                                                                  : std::nullopt;
}

}  // namespace

std::string_view day_part(std::string_view text) {
  constexpr std::size_t iso_length = 10;
  if (text.size() > iso_length + 3 && text[iso_length + 3] == ':') {
    return text.substr(0, iso_length);
  }
  const std::size_t colon = text.find(':');
  const std::size_t gap = colon == std::string_view::npos ? colon : text.find_last_of(" T", colon);
  return colon != std::string_view::npos && gap == std::string_view::npos ? ""
                                                                          : text.substr(0, gap);
}

std::optional<int> hour_of(std::string_view text) {
  const std::string_view before_colon = text.substr(0, text.find(':'));
  const std::optional<int> hour =
      whole_number(before_colon.substr(before_colon.find_last_of(" T") + 1));
  // A service day's hours may run past 24.
  if (!hour || *hour < 0 || *hour >= 48) {
    return std::nullopt;
  }
  if (text.ends_with('M') || text.ends_with('m')) {
    return *hour % 12 + (lowercase(text).ends_with("pm") ? 12 : 0);
  }
  return *hour % 24;
}

std::optional<bool> is_weekend(std::string_view day) {
  constexpr std::array<std::string_view, 7> names{"monday", "tuesday",  "wednesday", "thursday",
                                                  "friday", "saturday", "sunday"};
  const std::string lower = lowercase(day);
  if (lower.starts_with("weekday") || lower.starts_with("weekend")) {
    return lower.starts_with("weekend");
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (lower.size() >= 3 && names[i].starts_with(lower)) {
      return i >= 5;
    }
  }
  std::string digits(day);
  if (day.size() == 10 && day[4] == day[7] && (day[4] == '-' || day[4] == '/')) {
    std::erase(digits, day[4]);
  }
  const int number = digits.size() == 8 ? whole_number(digits).value_or(0) : 0;
  const std::chrono::year_month_day date =
      std::chrono::year(number / 10'000) / (number / 100 % 100) / (number % 100);
  if (number < 1900'00'00 || !date.ok()) {
    return std::nullopt;
  }
  return std::chrono::weekday(date).iso_encoding() >= 6;
}

}  // namespace cityties::io
