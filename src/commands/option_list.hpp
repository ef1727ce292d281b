#pragma once

// Declares options of each kind, bound to the members of a request. An option's default is whatever
// its member holds when it is declared.

#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

#include "cityties/duration.hpp"
#include "commands/option.hpp"

namespace cityties::commands {

/// Each of these refuses a value of another kind.
std::string text_of(const Value& value);
bool flag_of(const Value& value);
std::uint64_t count_of(const Value& value);
double number_of(const Value& value);

/// A text is a path, or path:layer where there is no file of that whole name.
Input input_of(const Value& value);

/// The position of the value among the choices, in any case.
std::size_t choice_of(const Value& value, std::span<const std::string> choices);

/// Exactly `count` numbers between separators. The example is for the refusal.
std::vector<double> numbers_in(std::string_view text, char separator, std::size_t count,
                               std::string_view example);

class OptionList {
 public:
  /// The options from here on are listed under this heading.
  void start_group(std::string heading) { group_ = std::move(heading); }

  Option& add(const char* name, Kind kind, const char* help, Option::Take take);

  Option& flag(const char* name, bool& target, const char* help);
  Option& column(const char* name, std::string& target, const char* help);
  Option& id(const char* name, std::string& target, const char* help);
  Option& input(const char* name, Input& target, const char* help);
  Option& inputs(const char* name, std::vector<Input>& targets, const char* help);
  Option& path(const char* name, std::filesystem::path& target, const char* help);
  Option& duration(const char* name, Duration& target, const char* help);
  Option& durations(const char* name, std::vector<Duration>& targets, const char* help);
  Option& time_unit(const char* name, std::optional<Duration>& target, const char* help);
  Option& texts(const char* name, Kind kind, std::vector<std::string>& targets, const char* help);
  Option& counts(const char* name, std::vector<std::size_t>& targets, const char* help);
  Option& count(const char* name, std::size_t& target, const char* help);
  Option& count(const char* name, std::optional<std::size_t>& target, const char* help);
  Option& numbers(const char* name, std::vector<double>& targets, const char* help);
  Option& number(const char* name, double& target, const char* help);
  Option& number(const char* name, std::optional<double>& target, const char* help);

  template <class Target>
  Option& choice(const char* name, Target& target,
                 std::initializer_list<std::pair<const char*, Target>> choices, const char* help) {
    std::vector<std::string> names;
    std::vector<Target> values;
    std::string default_text;
    for (const auto& [text, value] : choices) {
      names.emplace_back(text);
      values.push_back(value);
      default_text = value == target ? text : default_text;
    }
    return among(name, names, help,
                 [&target, values](std::size_t chosen) { target = values[chosen]; })
        .by_default(default_text);
  }

  Option& among(const char* name, const std::vector<std::string>& choices, const char* help,
                const std::function<void(std::size_t chosen)>& take);

  /// By its name or its alias; null if there is none.
  [[nodiscard]] Option* find(std::string_view name);

  [[nodiscard]] const std::deque<Option>& all() const { return options_; }

 private:
  std::deque<Option> options_;
  std::string group_;
};

}  // namespace cityties::commands
