#include "io/formats/numbers.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <string>

#include "core/text.hpp"

namespace cityties::io {
namespace {

constexpr std::string_view digits = "0123456789";

std::optional<double> read_plain(std::string_view text) {
  double value = 0;
  const char* end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), end, value);
  return error == std::errc{} && rest == end ? std::optional(value) : std::nullopt;
}

std::size_t count_digits(std::string_view text) {
  return std::min(text.find_first_not_of(digits), text.size());
}

bool take(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  text.remove_prefix(found ? prefix.size() : 0);
  return found;
}

/// The number with no grouping and a decimal point, or empty if it is not well formed.
std::string to_plain(std::string_view text, char decimal, char grouping) {
  std::string plain = take(text, "-") || take(text, "\u2212") ? "-" : "";
  take(text, "+");
  const std::size_t leading = count_digits(text);
  const bool may_group = leading >= 1 && leading <= 3 && text.front() != '0';
  plain += text.substr(0, leading);
  text.remove_prefix(leading);

  const std::array<std::string_view, 6> separators{
      {{&grouping, 1}, " ", "'", "\u2019", "\u00a0", "\u202f"}};
  while (may_group && std::ranges::any_of(separators, [&](auto one) { return take(text, one); })) {
    if (count_digits(text) != 3) {
      return {};
    }
    plain += text.substr(0, 3);
    text.remove_prefix(3);
  }
  if (take(text, {&decimal, 1})) {
    plain += '.';
  }
  return text.find_first_of(".,") == std::string_view::npos ? plain.append(text) : std::string();
}

}  // namespace

bool means_missing(std::string_view text) {
  constexpr std::array<std::string_view, 9> words{"",     "na",   "nan",  "n/a", "#n/a",
                                                  "<na>", "null", "none", "\\n"};
  return text.size() <= 4 && std::ranges::find(words, lowercase(text)) != words.end();
}

std::optional<double> read_number(std::string_view text, DecimalMark mark) {
  const bool comma = mark == DecimalMark::comma;
  if (!comma || text.find('.') == std::string_view::npos) {
    if (const std::optional<double> value = read_plain(text)) {
      return value;
    }
  }
  if (means_missing(text)) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  return read_plain(comma ? to_plain(text, ',', '.') : to_plain(text, '.', ','));
}

bool is_number(std::string_view text) {
  return std::isfinite(read_number(text, DecimalMark::point).value_or(NAN)) ||
         std::isfinite(read_number(text, DecimalMark::comma).value_or(NAN));
}

bool is_clock_time(std::string_view text) {
  return text.find(':') != std::string_view::npos &&
         text.find_first_not_of("0123456789:.") == std::string_view::npos;
}

void DecimalEvidence::add(std::string_view text) {
  if (text.find_first_of(".,") != std::string_view::npos) {
    const bool with_point = read_number(text, DecimalMark::point).has_value();
    const bool with_comma = read_number(text, DecimalMark::comma).has_value();
    point_ = point_ || (with_point && !with_comma);
    comma_ = comma_ || (with_comma && !with_point);
  }
}

DecimalMark DecimalEvidence::verdict() const {
  if (point_ == comma_) {
    return DecimalMark::detect;
  }
  return point_ ? DecimalMark::point : DecimalMark::comma;
}

}  // namespace cityties::io
