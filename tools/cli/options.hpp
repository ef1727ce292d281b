#pragma once

// The kinds of option that the commands are made of.

#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "cli/arguments.hpp"
#include "core/refuse.hpp"
#include "core/text.hpp"

namespace cityties::cli {

/// An option whose text is read by one of the library's parsers. A refusal gains the option's name.
inline CLI::Option* add_parsed(CLI::App& command, const std::string& name,
                               const std::string& value_name, const std::string& help,
                               const std::function<void(std::string_view)>& take) {
  const auto take_all = [name, take](const CLI::results_t& texts) {
    try {
      std::ranges::for_each(texts, take);
    } catch (const InputError& error) {
      refuse("{}: {}", name, error.what());
    }
    return true;
  };
  return command.add_option(name, take_all, help)->type_name(value_name);
}

/// Takes a list with commas, and may be repeated.
inline CLI::Option* as_list(CLI::Option* option) {
  return option->delimiter(',')->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

template <class Value>
CLI::Option* add_choice(CLI::App& command, const std::string& name, Value& chosen,
                        const std::vector<std::pair<std::string, Value>>& choices,
                        const std::string& help) {
  const std::string names = fmt::to_string(fmt::join(std::views::keys(choices), "|"));
  return add_parsed(command, name, names, help, [&chosen, choices, names](std::string_view text) {
    const auto choice =
        std::ranges::find(choices, lowercase(text), &std::pair<std::string, Value>::first);
    if (choice == choices.end()) {
      refuse("'{}' is not one of {}.", text, names);
    }
    chosen = choice->second;
  });
}

/// A path, or path:layer where there is no file of that whole name.
Input parse_input(std::string_view text);

inline CLI::Option* add_input(CLI::App& command, const std::string& name, Input& input,
                              const std::string& help) {
  return add_parsed(command, name, "PATH", help,
                    [&input](std::string_view text) { input = parse_input(text); });
}

/// May be repeated.
inline CLI::Option* add_inputs(CLI::App& command, const std::string& name,
                               std::vector<Input>& inputs, const std::string& help) {
  return add_parsed(command, name, "PATH", help,
                    [&inputs](std::string_view text) { inputs.push_back(parse_input(text)); })
      ->take_all();
}

std::uint64_t parse_count(std::string_view text);

template <class Count>
CLI::Option* add_count(CLI::App& command, const std::string& name, Count& count,
                       const std::string& help) {
  return add_parsed(command, name, "N", help,
                    [&count](std::string_view text) { count = parse_count(text); });
}

inline CLI::Option* add_column(CLI::App& command, const std::string& name, std::string& column,
                               const std::string& help) {
  return command.add_option(name, column, help)->type_name("NAME");
}

/// The options added from here on are listed under this heading.
inline void start_group(CLI::App& command, const std::string& heading) {
  command.option_defaults()->group(heading);
}

inline void add_decimal_mark(CLI::App& command, DecimalMark& mark) {
  add_choice(command, "--decimal", mark,
             {{"point", DecimalMark::point}, {"comma", DecimalMark::comma}},
             "The decimal mark, where the files leave it in doubt");
}

void add_places(CLI::App& command, PlaceOptions& places);

/// -o, and the formats of what is written there.
void add_folder(CLI::App& command, CommonArguments& common);

/// Device, threads, memory and so on.
void add_common(CLI::App& command, CommonArguments& common);

/// Zones, a source of travel times, and rail lines.
void add_city(CLI::App& command, CityArguments& city);

void add_options(CLI::App& command, DemoArguments& demo, CommonArguments& common);
void add_options(CLI::App& command, TiesArguments& ties, CommonArguments& common);
void add_options(CLI::App& command, CompareArguments& compare, CommonArguments& common);
void add_options(CLI::App& command, MatrixArguments& matrix, CommonArguments& common);
void add_options(CLI::App& command, SimulateArguments& simulate, CommonArguments& common);
void add_options(CLI::App& command, FitArguments& fit, CommonArguments& common);
void add_options(CLI::App& command, EmbedArguments& embed, CommonArguments& common);
void add_options(CLI::App& command, LocateArguments& locate, CommonArguments& common);
void add_options(CLI::App& command, SpreadArguments& spread, CommonArguments& common);
void add_options(CLI::App& command, PolycentricityArguments& study, CommonArguments& common);
void add_options(CLI::App& command, CommunityArguments& study, CommonArguments& common);

}  // namespace cityties::cli
