#include "commands/option_list.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "core/refuse.hpp"
#include "core/text.hpp"
#include "io/formats/numbers.hpp"

namespace cityties::commands {
namespace {

/// What stands for a value in help, in the order of Kind.
constexpr std::array placeholders{"", "TEXT", "", "ID", "N", "NUMBER", "TIME", "PATH", "PATH"};

/// The first value that is given takes the place of the list's default.
template <class Item, class Read>
Option::Take append_to(std::vector<Item>& items, Read read) {
  return [&items, read, is_first = true](const Value& value) mutable {
    if (std::exchange(is_first, false)) {
      items.clear();
    }
    items.push_back(read(value));
  };
}

Duration duration_of(const Value& value) {
  return parse_duration(text_of(value));
}

}  // namespace

std::string text_of(const Value& value) {
  if (const std::string* text = std::get_if<std::string>(&value)) {
    return *text;
  }
  refuse("This takes a text or a number, and not {}.",
         std::holds_alternative<bool>(value) ? "true or false" : "a table or an array");
}

bool flag_of(const Value& value) {
  if (const bool* flag = std::get_if<bool>(&value)) {
    return *flag;
  }
  refuse("This is either true or false, and takes no other value.");
}

std::uint64_t count_of(const Value& value) {
  const std::string text = text_of(value);
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc{} || end != text.data() + text.size()) {
    refuse("'{}' is not a whole number of 0 or more.", text);
  }
  return count;
}

double number_of(const Value& value) {
  const std::string text = text_of(value);
  const std::optional<double> number = io::read_number(trim(text), DecimalMark::point);
  if (!number) {
    refuse("'{}' is not a number.", text);
  }
  return *number;
}

Input input_of(const Value& value) {
  if (const Input* input = std::get_if<Input>(&value)) {
    return *input;
  }
  const std::string text = text_of(value);
  const std::size_t colon = text.rfind(':');
  std::error_code error;
  if (colon != std::string::npos && !std::filesystem::exists(text, error) &&
      std::filesystem::is_regular_file(text.substr(0, colon), error)) {
    return {text.substr(0, colon), text.substr(colon + 1)};
  }
  return text;
}

std::size_t choice_of(const Value& value, std::span<const std::string> choices) {
  const std::string text = text_of(value);
  const auto chosen = std::ranges::find(choices, lowercase(text));
  if (chosen == choices.end()) {
    refuse("'{}' is not one of {}.", text, fmt::join(choices, "|"));
  }
  return chosen - choices.begin();
}

std::vector<double> numbers_in(std::string_view text, char separator, std::size_t count,
                               std::string_view example) {
  std::vector<double> numbers;
  for (const std::string_view part : split(text, separator)) {
    numbers.push_back(io::read_number(trim(part), DecimalMark::point).value_or(NAN));
  }
  if (numbers.size() != count ||
      !std::ranges::all_of(numbers, [](double one) { return std::abs(one) <= 1e9; })) {
    refuse("'{}' is not of the form {}.", text, example);
  }
  return numbers;
}

Option& OptionList::add(const char* name, Kind kind, const char* help, Option::Take take) {
  options_.push_back({.name = name,
                      .kind = kind,
                      .placeholder = placeholders[static_cast<std::size_t>(kind)],
                      .help = help,
                      .group = group_,
                      .take = std::move(take)});
  return options_.back();
}

Option& OptionList::flag(const char* name, bool& target, const char* help) {
  return add(name, Kind::flag, help, [&target](const Value& value) { target = flag_of(value); })
      .by_default(target ? "true" : "");
}

Option& OptionList::column(const char* name, std::string& target, const char* help) {
  return add(name, Kind::text, help, [&target](const Value& value) { target = text_of(value); })
      .shown_as("NAME");
}

Option& OptionList::id(const char* name, std::string& target, const char* help) {
  return add(name, Kind::id, help, [&target](const Value& value) { target = text_of(value); });
}

Option& OptionList::input(const char* name, Input& target, const char* help) {
  return add(name, Kind::input, help, [&target](const Value& value) { target = input_of(value); });
}

Option& OptionList::inputs(const char* name, std::vector<Input>& targets, const char* help) {
  return add(name, Kind::input, help, append_to(targets, input_of)).repeated();
}

Option& OptionList::path(const char* name, std::filesystem::path& target, const char* help) {
  return add(name, Kind::path, help, [&target](const Value& value) { target = text_of(value); })
      .by_default(target.string());
}

Option& OptionList::duration(const char* name, Duration& target, const char* help) {
  const bool has_default = target != Duration() && target != max_duration;
  return add(name, Kind::duration, help,
             [&target](const Value& value) { target = duration_of(value); })
      .by_default(has_default ? fmt::format("{}min", to_minutes(target)) : "");
}

Option& OptionList::durations(const char* name, std::vector<Duration>& targets, const char* help) {
  return add(name, Kind::duration, help, append_to(targets, duration_of))
      .repeated(Repeats::with_commas);
}

Option& OptionList::time_unit(const char* name, std::optional<Duration>& target, const char* help) {
  return add(name, Kind::text, help,
             [&target](const Value& value) { target = parse_time_unit(text_of(value)); })
      .shown_as("s|min|h");
}

Option& OptionList::texts(const char* name, Kind kind, std::vector<std::string>& targets,
                          const char* help) {
  return add(name, kind, help, append_to(targets, text_of)).repeated(Repeats::with_commas);
}

Option& OptionList::counts(const char* name, std::vector<std::size_t>& targets, const char* help) {
  return add(name, Kind::count, help, append_to(targets, count_of))
      .repeated(Repeats::with_commas)
      .by_default(fmt::to_string(fmt::join(targets, ",")));
}

Option& OptionList::count(const char* name, std::size_t& target, const char* help) {
  return add(name, Kind::count, help, [&target](const Value& value) { target = count_of(value); })
      .by_default(target > 0 ? std::to_string(target) : "");
}

Option& OptionList::count(const char* name, std::optional<std::size_t>& target, const char* help) {
  return add(name, Kind::count, help, [&target](const Value& value) { target = count_of(value); });
}

Option& OptionList::numbers(const char* name, std::vector<double>& targets, const char* help) {
  return add(name, Kind::number, help, append_to(targets, number_of))
      .repeated(Repeats::with_commas);
}

Option& OptionList::number(const char* name, double& target, const char* help) {
  return add(name, Kind::number, help, [&target](const Value& value) { target = number_of(value); })
      .by_default(fmt::to_string(target));
}

Option& OptionList::number(const char* name, std::optional<double>& target, const char* help) {
  return add(name, Kind::number, help,
             [&target](const Value& value) { target = number_of(value); });
}

Option& OptionList::among(const char* name, const std::vector<std::string>& choices,
                          const char* help, const std::function<void(std::size_t chosen)>& take) {
  Option& option =
      add(name, Kind::choice, help, [=](const Value& value) { take(choice_of(value, choices)); });
  option.choices = choices;
  return option.shown_as(fmt::to_string(fmt::join(choices, "|")));
}

Option* OptionList::find(std::string_view name) {
  const auto found = std::ranges::find_if(
      options_, [&](const Option& option) { return option.name == name || option.alias == name; });
  return found == options_.end() || name.empty() ? nullptr : &*found;
}

}  // namespace cityties::commands
