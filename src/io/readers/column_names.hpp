#pragma once

// What a column's name says about its content.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cityties/duration.hpp"

namespace cityties::io {

enum class Measure : std::uint8_t {
  unknown,
  time,
  /// People or trips.
  count,
  cases,
  identifier,
  /// Anything else that has a usual name: a length, a price, a date, a label.
  other,
};

Measure measure_in_name(std::string_view name);

/// In lower case. Words end at punctuation, at digits, and where camelCase turns to upper case.
std::vector<std::string> words_of(std::string_view name);

/// Whether one of a name's words is among `words`, which are parted by spaces.
bool has_word(std::string_view name, std::string_view words);

/// Words that mark an axis of a matrix, or a level of an index, as its origins or its destinations.
inline constexpr std::string_view origin_words = "from fromid origin origins orig source src o";
inline constexpr std::string_view destination_words =
    "to toid destination destinations dest dst target d";

/// As has_word, but also for words that are run together, as in "tripcount".
bool has_word_ending(std::string_view name, std::string_view words);

/// "Population (%)" is not the population, though a plain name leaves the sign out.
bool is_percentage(std::string_view name);

/// OBJECTID, fid, a blank and the like, which programs give to a column of row numbers.
bool names_row_numbers(std::string_view name);

/// The unit that a name such as "duration_sec" or "Time (min)" ends with.
std::optional<Duration> unit_in_name(std::string_view name);

/// The plain name without that unit: "duration", "time".
std::string plain_name_less_unit(std::string_view name);

/// For notes: "minutes".
std::string unit_name(Duration unit);

}  // namespace cityties::io
