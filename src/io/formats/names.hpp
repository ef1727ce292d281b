#pragma once

// Comparing names, and listing them in messages. All is inline, as the plug-ins use it too.

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/text.hpp"

namespace cityties::io {

/// Bytes past ASCII are parts of letters, save those of a no-break space.
inline bool is_word_byte(unsigned char byte) {
  return std::isalnum(byte) != 0 || (byte >= 0x80 && byte != 0xc2 && byte != 0xa0);
}

/// A name in lower case, with only its letters and digits: "From ID" and "from_id" are alike.
inline std::string plain_name(std::string_view name) {
  std::string plain = lowercase(name);
  std::erase_if(plain, [](unsigned char byte) { return !is_word_byte(byte); });
  return plain;
}

/// "'a', 'b', 'c'", with how many more there are past the first `most`.
inline std::string quote_some(std::span<const std::string> texts, std::size_t most = 3) {
  constexpr std::size_t longest = 60;
  std::string list;
  for (const std::string& text : texts.first(std::min(most, texts.size()))) {
    list += fmt::format("{}'{:.{}}'", list.empty() ? "" : ", ", text, longest);
  }
  return texts.size() > most ? fmt::format("{} and {} more", list, texts.size() - most) : list;
}

/// The fewest letters to insert, delete or change that turn one text into the other.
inline std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t by_changing = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({by_changing, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

/// Quotes up to a dozen of the names, starting with those most like a name that was mistyped.
inline std::string quote_nearest(std::string_view mistyped, std::span<const std::string> names) {
  constexpr std::size_t longest_compared = 100;
  const std::string wanted = plain_name(mistyped.substr(0, longest_compared));
  std::vector<std::pair<double, std::string>> ranked;
  for (const std::string& name : names) {
    const std::string plain = plain_name(name.substr(0, longest_compared));
    // A name that holds all of what was typed is as near as one with a single slip.
    const double edits = wanted.empty() ? 0 : edit_distance(wanted, plain);
    const bool holds_it = plain.find(wanted) != std::string::npos;
    ranked.emplace_back(holds_it ? std::min(edits, 1.5) : edits, name);
  }
  std::ranges::stable_sort(ranked, {}, &std::pair<double, std::string>::first);
  std::vector<std::string> nearest;
  for (auto& [edits, name] : ranked) {
    nearest.push_back(std::move(name));
  }
  return quote_some(nearest, 12);
}

}  // namespace cityties::io
