#pragma once

// Puts what a user gave into a request, and checks that the options go together.

#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "commands/option_list.hpp"

namespace cityties::commands {

struct Applied {
  /// The inputs that are files, in the order they were given.
  std::vector<std::filesystem::path> files{};
  /// Options that the base could have had too, but that were given only within scenarios.
  std::set<std::string> only_in_scenarios{};
};

Applied apply(std::span<const Setting> settings, OptionList& options);

}  // namespace cityties::commands
