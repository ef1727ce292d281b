#include "io/columns.hpp"

#include <algorithm>
#include <cctype>

#include "core/refuse.hpp"
#include "core/text.hpp"
#include "core/time_unit.hpp"

namespace cityties::io {
namespace {

constexpr std::size_t names_to_show = 12;

/// Bytes past ASCII are parts of letters, save those of a no-break space.
bool is_word_byte(unsigned char byte) {
  return std::isalnum(byte) != 0 || (byte >= 0x80 && byte != 0xc2 && byte != 0xa0);
}

std::optional<std::size_t> column_named(const Table& table, const std::string& name) {
  const std::vector<std::string>& header = table.header();
  const bool has_exact_name = std::ranges::count(header, name) > 0;
  std::optional<std::size_t> found;
  for (std::size_t column = 0; column < header.size(); ++column) {
    if (has_exact_name ? header[column] == name : plain_name(header[column]) == plain_name(name)) {
      if (found) {
        refuse("{}: columns {} and {} are both called '{}'. Rename or remove one.",
               table.file().string(), *found + 1, column + 1, name);
      }
      found = column;
    }
  }
  return found;
}

}  // namespace

std::string plain_name(std::string_view name) {
  std::string plain = lowercase(name);
  std::erase_if(plain, [](unsigned char byte) { return !is_word_byte(byte); });
  return plain;
}

TableHints hints_for(std::initializer_list<WantedColumn> columns, DecimalMark decimal_mark) {
  TableHints hints{.column_names = {}, .decimal_mark = decimal_mark};
  for (const WantedColumn& column : columns) {
    std::ranges::transform(column.usual_names, std::back_inserter(hints.column_names), plain_name);
    if (!column.given_name.empty()) {
      hints.column_names.push_back(plain_name(column.given_name));
    }
  }
  return hints;
}

std::optional<std::size_t> find_column(const Table& table, const WantedColumn& wanted) {
  if (!wanted.given_name.empty()) {
    const std::optional<std::size_t> column = column_named(table, wanted.given_name);
    if (!column) {
      refuse("{} has no column '{}'. Give {} one of its columns: {}.", table.file().string(),
             wanted.given_name, wanted.option, quote_some(table.header(), names_to_show));
    }
    return column;
  }
  for (const std::string& name : wanted.usual_names) {
    if (const std::optional<std::size_t> column = column_named(table, name)) {
      return column;
    }
  }
  return std::nullopt;
}

std::size_t require_column(const Table& table, const WantedColumn& wanted) {
  const std::optional<std::size_t> column = find_column(table, wanted);
  if (!column) {
    refuse("{} has no {} column; its columns are {}. Call that column '{}'{}.",
           table.file().string(), wanted.meaning, quote_some(table.header(), names_to_show),
           wanted.usual_names.front(),
           wanted.option.empty() ? "" : ", or name it with " + wanted.option);
  }
  return *column;
}

std::optional<Duration> unit_in_name(std::string_view name) {
  // Words end at punctuation, and where camelCase turns to upper case.
  std::vector<std::string> words;
  unsigned char previous = ' ';
  for (const unsigned char byte : name) {
    if (is_word_byte(byte)) {
      if (!is_word_byte(previous) || (std::islower(previous) != 0 && std::isupper(byte) != 0)) {
        words.emplace_back();
      }
      words.back() += static_cast<char>(std::tolower(byte));
    }
    previous = byte;
  }
  return words.empty() ? std::nullopt : find_time_unit(words.back());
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
