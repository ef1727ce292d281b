#include "io/readers/time_units.hpp"

#include "core/doubts.hpp"
#include "core/refuse.hpp"
#include "core/text.hpp"
#include "core/time_unit.hpp"

namespace cityties::io {
namespace {

/// A column of units that holds no unit of time is about something else, such as a length.
std::optional<Duration> take_column_of_units(Columns& columns, std::optional<Duration> unit) {
  for (const std::size_t column : columns.matches({"units", {"unit units time_unit time_units"}})) {
    for (const std::string& text : columns.different_texts(column)) {
      const std::optional<Duration> named = find_time_unit(lowercase(text));
      if (!named) {
        continue;
      }
      if (unit && unit != named) {
        refuse(
            "{}: column '{}' says '{}', but the file also has times in {}. Give all in one unit.",
            columns.table().file().string(), columns.name(column), text, unit_name(*unit));
      }
      unit = named;
      columns.take(column, "units");
    }
  }
  return unit;
}

/// "in seconds", "unit: min" and "time (s)" give a unit, but "within 2 hours" and "peak hour" do
/// not.
std::optional<Duration> unit_in_title(const std::string& title) {
  const std::string lower = lowercase(title);
  const std::vector<std::string> words = words_of(lower);
  for (std::size_t i = 1; i < words.size(); ++i) {
    const auto is_written = [&](std::string_view before) {
      return lower.find(fmt::format("{}{}", before, words[i])) != std::string::npos;
    };
    const std::optional<Duration> unit = find_time_unit(words[i]);
    if (unit && (is_written("(") || is_written("[") || has_word(words[i - 1], "unit units") ||
                 (words[i - 1] == "in" && is_written("in ")))) {
      return unit;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Duration> find_stated_unit(Columns& columns, std::size_t time,
                                         const PairColumnOptions& options, UnusedOptions& unused) {
  const std::string file = columns.table().file().string();
  const std::string& name = columns.name(time);
  if (columns.table().is_duration(time)) {
    if (options.unit) {
      unused.add(options.unit_option,
                 fmt::format("{}: column '{}' holds durations, which have a unit of their own.",
                             file, name));
    }
    return std::chrono::seconds(1);
  }
  const std::optional<Duration> named = unit_in_name(name);
  const std::optional<Duration> stated = take_column_of_units(columns, named);
  if (stated && options.unit && stated != options.unit) {
    unused.add(options.unit_option, fmt::format("{}: {} gives another unit than `{}`.", file,
                                                named ? fmt::format("the name of column '{}'", name)
                                                      : "the column of units",
                                                options.unit_option));
  }
  return stated;
}

void check_unit_in_title(const Context& context, const Table& table, Duration unit,
                         const PairColumnOptions& options) {
  if (const std::optional<Duration> titled = unit_in_title(table.title());
      titled && titled != unit) {
    question(context, Doubt::times,
             fmt::format("{}: the text above the table speaks of {}, but its times are read as {}.",
                         table.file().string(), unit_name(*titled), unit_name(unit)),
             fmt::format("Give their unit with `{}`.", options.unit_option));
  }
}

}  // namespace cityties::io
