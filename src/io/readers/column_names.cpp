#include "io/readers/column_names.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "core/text.hpp"
#include "core/time_unit.hpp"
#include "io/formats/names.hpp"

namespace cityties::io {
namespace {

constexpr std::string_view date_words =
    "date day weekday dow downo wday week month year hour timestamp datetime departure arrival "
    "start end period";
constexpr std::string_view length_words =
    "length len distance dist m km mi ft metres meters kilometres kilometers miles feet";
constexpr std::string_view count_words =
    "count counts trips journeys flow flows outflow inflow volume passengers riders users "
    "commuters visits freq frequency workers employees persons people residents";
constexpr std::string_view price_words = "cost fare price toll";
constexpr std::string_view other_words =
    "speed kph kmh mph capacity lanes transfers rides rank share rate "
    "percent percentile decile population pop jobs households income density area deaths x y lon "
    "lat longitude latitude name label mode line route type class highway geometry wkt oneway "
    "directed reversed direction card user";

bool is_among(std::string_view word, std::string_view words) {
  return std::ranges::count(split(words, ' '), word) > 0;
}

bool names_identifier(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  const std::string last = words.empty() ? "" : words.back();
  return last.ends_with("id") || last.ends_with("cd") || last.ends_with("code") ||
         is_among(last, "no nr number key taz zone tract cell node geoidfq");
}

/// S000, SA01 and the like are the counts of jobs in the US Census Bureau's LODES tables.
bool names_lodes_count(std::string_view name) {
  return name == "S000" || (name.size() == 4 && is_among(name.substr(0, 3), "SA0 SE0 SI0"));
}

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  unsigned char previous = ' ';
  const auto is_letter = [](unsigned char byte) {
    return is_word_byte(byte) && std::isdigit(byte) == 0;
  };
  for (const unsigned char byte : name) {
    if (is_letter(byte)) {
      if (!is_letter(previous) || (std::islower(previous) != 0 && std::isupper(byte) != 0)) {
        words.emplace_back();
      }
      words.back() += static_cast<char>(std::tolower(byte));
    }
    previous = byte;
  }
  return words;
}

bool has_word(std::string_view name, std::string_view words) {
  return std::ranges::any_of(words_of(name),
                             [&](const auto& word) { return is_among(word, words); });
}

bool has_word_ending(std::string_view name, std::string_view words) {
  return std::ranges::any_of(words_of(name), [&](const std::string& word) {
    const auto is_its_ending = [&](std::string_view ending) { return word.ends_with(ending); };
    return !is_among(word, "account discount update validate") &&
           std::ranges::any_of(split(words, ' '), is_its_ending);
  });
}

bool is_percentage(std::string_view name) {
  return name.find('%') != std::string_view::npos;
}

bool names_row_numbers(std::string_view name) {
  return is_among(plain_name(name),
                  " objectid oid fid ogcfid gid index frameindex indexlevel0 unnamed0 row rowid");
}

Measure measure_in_name(std::string_view name) {
  if (has_word(name, "per") || is_percentage(name)) {
    return Measure::other;
  }
  if (has_word(name, "cases")) {
    return Measure::cases;
  }
  if (names_row_numbers(name) || names_identifier(name)) {
    return Measure::identifier;
  }
  // A generalised cost may be in minutes, and is still no travel time.
  if (has_word(name, date_words) || has_word(name, price_words)) {
    return Measure::other;
  }
  if (has_word(name, "time duration traveltime") || unit_in_name(name)) {
    return Measure::time;
  }
  if (has_word(name, count_words) || names_lodes_count(name)) {
    return Measure::count;
  }
  return has_word(name, length_words) || has_word(name, other_words) ? Measure::other
                                                                     : Measure::unknown;
}

std::optional<Duration> unit_in_name(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  const bool is_rate = words.size() > 1 && is_among(words[words.size() - 2], "per km m");
  const bool ends_in_digit = !name.empty() && std::isdigit(name.back() & 0x7f) != 0;
  return words.empty() || is_rate || ends_in_digit ? std::nullopt : find_time_unit(words.back());
}

std::string plain_name_less_unit(std::string_view name) {
  std::string plain = plain_name(name);
  if (const std::vector<std::string> words = words_of(name);
      words.size() > 1 && unit_in_name(name)) {
    const bool has_in = words.size() > 2 && words[words.size() - 2] == "in";
    plain.resize(plain.rfind(words.back()) - (has_in ? 2 : 0));
  }
  return plain;
}

std::string unit_name(Duration unit) {
  using namespace std::chrono_literals;
  if (unit == 1min) {
    return "minutes";
  }
  if (unit == 1h) {
    return "hours";
  }
  return unit == 1s ? "seconds" : fmt::format("units of {} s", to_minutes(unit) * 60);
}

}  // namespace cityties::io
