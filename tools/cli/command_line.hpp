#pragma once

// Turns the words of a command line into a job and its settings.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "commands/job.hpp"

namespace cityties::cli {

struct CommandLine {
  std::vector<std::string> words;
  std::unique_ptr<commands::Job> job{};
  /// In the order they were typed.
  std::vector<commands::Setting> settings{};
  bool prints_json = false;
  /// Whether to run by itself even if a launcher started other processes too.
  bool alone = false;
};

/// Empty if help or the version was asked for, and has been printed. Bad usage throws InputError.
std::optional<CommandLine> parse_command_line(const std::vector<std::string>& words);

/// "--time-unit", "--missing unreachable", "--unreachable=-1" or "-o".
std::string spell_flag(const commands::Option& option, std::optional<std::string_view> value);

}  // namespace cityties::cli
