#pragma once

// The one definition of an option: its name, kind, default and help. The command line and Python's
// keywords are both made from these.

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "cityties/input.hpp"

namespace cityties::commands {

/// What a user gave for an option. Text is read by the option itself.
using Value = std::variant<bool, std::string, Input>;

struct Setting {
  std::string name;
  Value value;
};

enum class Kind : std::uint8_t { flag, text, choice, id, count, number, duration, path, input };

enum class Repeats : std::uint8_t {
  no,
  yes,
  with_commas,  ///< It may be repeated, and a text may also hold several values between commas.
};

/// Options that follow a scenario's name are that scenario's own, until one describes the base.
enum class ScenarioMark : std::uint8_t { none, starts_one, returns_to_base };

struct Option {
  using Take = std::function<void(const Value&)>;

  /// With underscores, as "time_unit".
  std::string name;
  Kind kind = Kind::text;
  /// What stands for the value in help, as "PATH".
  std::string placeholder{};
  std::string help{};
  std::string group{};
  /// Empty if the option has no default that could be typed.
  std::string default_text{};
  std::vector<std::string> choices{};
  std::string alias{};
  Repeats repeats = Repeats::no;
  /// If the value has several parts, as "1h:3h" does, the character between them.
  char separator = 0;
  bool is_required = false;
  /// On the command line it needs no flag.
  bool is_positional = false;
  std::vector<std::string> needed{};
  std::vector<std::string> excluded{};
  ScenarioMark mark = ScenarioMark::none;

  /// These put the value in the request: in the base, or in the latest scenario. Either may be
  /// empty.
  Take take{};
  Take take_for_scenario{};

  Option& required() {
    is_required = true;
    return *this;
  }

  Option& needs(std::string other) {
    needed.push_back(std::move(other));
    return *this;
  }

  Option& excludes(std::vector<std::string> others) {
    excluded = std::move(others);
    return *this;
  }

  Option& repeated(Repeats how = Repeats::yes) {
    repeats = how;
    return *this;
  }

  Option& in_parts(char between) {
    separator = between;
    return *this;
  }

  Option& shown_as(std::string text) {
    placeholder = std::move(text);
    return *this;
  }

  Option& by_default(std::string text) {
    default_text = std::move(text);
    return *this;
  }
};

}  // namespace cityties::commands
