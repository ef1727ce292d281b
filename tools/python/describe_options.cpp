// Prints every command's options as JSON, from which write_api.py writes the Python functions.

#include <nlohmann/json.hpp>

#include <array>
#include <exception>
#include <iostream>

#include "commands/job.hpp"
#include "python/spelling.hpp"

namespace {

using namespace cityties::commands;

/// These are in the order of Kind.
constexpr std::array kind_names{"flag",   "text",     "choice", "id",   "count",
                                "number", "duration", "path",   "input"};

nlohmann::json describe(Job job) {
  nlohmann::json options;
  for (const Option& option : job.options.all()) {
    options.push_back({{"name", option.name},
                       {"alias", option.alias},
                       {"kind", kind_names.at(static_cast<std::size_t>(option.kind))},
                       {"help", job.spell(option.help, cityties::python::spell_keyword)},
                       {"default", option.default_text},
                       {"choices", option.choices},
                       {"repeats", option.repeats != Repeats::no},
                       {"has_parts", option.separator != 0},
                       {"is_required", option.is_required}});
  }
  return options;
}

}  // namespace

int main() try {
  nlohmann::json all{{"city", describe(Job(find_command("city")))}};
  for (const Command& command : all_commands()) {
    all[command.name] = describe(Job(command));
    all[std::string("city.") + command.name] =
        describe(Job(command, std::make_shared<OpenedCity>()));
  }
  std::cout << all << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
