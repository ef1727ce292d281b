#include "report/format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace cityties::report {
namespace {

std::string three_figures(double number) {
  const int decimals =
      number == 0 ? 0 : 2 - static_cast<int>(std::floor(std::log10(std::abs(number))));
  return grouped(number, std::clamp(decimals, 0, 6));
}

}  // namespace

std::string grouped(double number, int decimals) {
  if (!std::isfinite(number)) {
    return "–";
  }
  std::string text = fmt::format("{:.{}f}", number, decimals);
  const std::size_t first_digit = text.starts_with('-') ? 1 : 0;
  for (std::size_t end = std::min(text.find('.'), text.size()); end > first_digit + 3; end -= 3) {
    text.insert(end - 3, ",");
  }
  return text;
}

std::string in_words(double number) {
  constexpr std::array<std::pair<double, const char*>, 3> words{
      {{1e12, " trillion"}, {1e9, " billion"}, {1e6, " million"}}};
  for (const auto& [size, word] : words) {
    if (std::isfinite(number) && std::abs(number) >= size) {
      return three_figures(number / size) + word;
    }
  }
  return number == std::floor(number) || !std::isfinite(number) ? grouped(number)
                                                                : three_figures(number);
}

std::string signed_percent(double percent) {
  if (!std::isfinite(percent)) {
    return grouped(percent);
  }
  return fmt::format("{}{}%", percent > 0 ? "+" : "", three_figures(percent));
}

std::string share_percent(double share) {
  const bool is_extreme = (share > 0 && share < 0.01) || (share > 0.99 && share < 1);
  return std::isfinite(share) ? grouped(100 * share, is_extreme ? 1 : 0) + '%' : grouped(share);
}

std::string in_words(Duration duration) {
  using namespace std::chrono_literals;
  const bool in_hours = duration >= 1h && duration % 1h == 0s;
  const double amount = to_minutes(duration) / (in_hours ? 60 : 1);
  return fmt::format("{:.6g} {}{}", amount, in_hours ? "hour" : "minute", amount == 1 ? "" : "s");
}

}  // namespace cityties::report
